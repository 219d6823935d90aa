import { InputError } from '../../src/base/errors.js';
import type { PlanNode } from '../../src/base/tree.js';
import type { Counts, Work } from '../model/engine.js';
import type { Golden, Provenance } from '../model/golden.js';
import { parseNode, recordOf } from './parse-node.js';
import { FORMAT_NAME, FORMAT_VERSION, OPERATOR_ROWS, WORK_KEYS, WORK_LABELS } from './print-golden.js';
import { parseText } from './quoting.js';
import { INDENT } from './tree-text.js';

/** A golden that cannot be read, and that `update` may write afresh. */
export class DamagedGoldenError extends InputError {}

/** A golden that a later planlock wrote. It is never overwritten or deleted. */
export class NewerGoldenError extends InputError {}

const HEADER = new RegExp(`^${FORMAT_NAME} ([1-9]\\d*)\\b`);
const FORMAT_1 = `${FORMAT_NAME} 1`;
const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7})/;

/** Lines without what a checkout or an editor may change: the BOM, line ends, trailing space and last blank lines. */
const linesOf = (text: string): string[] =>
  text
    .replace(/^\ufeff/, '')
    .trimEnd()
    .split(/\r*\n|\r/)
    .map((line) => line.trimEnd());

/** Of a conflict's marker and the header after it. */
const LONGEST_START = 1000;

/** Whether some planlock wrote this file, whatever has happened to it since. */
export function isGoldenText(text: string): boolean {
  const [first = '', second = ''] = linesOf(text.slice(0, LONGEST_START));
  return HEADER.test(CONFLICT_MARKER.test(first) ? second : first);
}

function checkWhole(lines: readonly string[], file: string): void {
  // Any line counts: a conflict may have pushed a newer header down.
  const version = lines.map((line) => Number(HEADER.exec(line)?.[1])).find((found) => found > FORMAT_VERSION);
  if (version !== undefined) {
    const formats = `has format version ${version}, and this planlock reads up to version ${FORMAT_VERSION}`;
    throw new NewerGoldenError(`${file} is from a newer planlock: it ${formats}. Upgrade planlock.`);
  }
  const marker = lines.findIndex((line) => CONFLICT_MARKER.test(line));
  if (marker >= 0) throw new DamagedGoldenError(`${file}:${marker + 1}: the golden holds merge-conflict markers.`);
  const header = `${FORMAT_NAME} ${FORMAT_VERSION}`;
  if (
    lines.length === 1
      ? !header.startsWith(lines.join()) && lines[0] !== FORMAT_1
      : lines[0] !== header && lines[0] !== FORMAT_1
  ) {
    throw new DamagedGoldenError(`${file}:1: this is not a golden, whose first line is "${header}".`);
  }
  if (!lines.includes('end')) {
    throw new DamagedGoldenError(`${file}:${lines.length}: the golden is cut short: its "end" line is missing.`);
  }
}

/** Reads lines from `index` on. A method that throws leaves `index` on the line at fault. */
class BodyReader {
  constructor(
    private readonly lines: readonly string[],
    public index: number,
  ) {}

  golden(): Golden {
    const plan = this.plan();
    const invalid = this.section('invalid', parseText);
    if (invalid.length > 1) throw new InputError('"invalid" holds one line');
    const counts = this.counts();
    const provenance = this.provenance();
    if (this.line() !== 'end') throw new InputError('expected "end"');
    if (++this.index < this.lines.length) throw new InputError('expected nothing after "end"');
    return { plan, ...(invalid.length > 0 && { invalid: invalid[0] }), ...(counts && { counts }), provenance };
  }

  private line(): string {
    while (this.lines[this.index] === '') this.index++;
    return this.lines[this.index] ?? '';
  }

  private section<T>(heading: string, parse: (line: string) => T): T[] {
    const items: T[] = [];
    if (this.line() !== heading) return items;
    for (this.index++; this.line().startsWith(INDENT); this.index++)
      items.push(parse(this.line().slice(INDENT.length)));
    return items;
  }

  plan(): PlanNode {
    const ancestors: PlanNode[][] = [];
    const [root] = this.section('plan', (line) => {
      const indent = line.search(/[^ ]/);
      const depth = indent / INDENT.length;
      const siblings = ancestors[depth - 1];
      if (!siblings && (depth > 0 || ancestors.length > 0)) throw new InputError('the operator has no parent');
      const children: PlanNode[] = [];
      const node = { ...parseNode(line.slice(indent)), children };
      siblings?.push(node);
      ancestors.splice(depth, Infinity, children);
      return node;
    });
    if (!root) throw new InputError('expected "plan" and its operators');
    return root;
  }

  private counts(): Counts | undefined {
    const calls = this.section('evaluations', parseCount);
    const totals = this.section('work', parseCount);
    if (calls.length + totals.length === 0) return undefined;
    const byLabel = recordOf(totals);
    const known = WORK_KEYS.filter((key) => WORK_LABELS[key] in byLabel);
    const { rowsScanned, rowsProduced, ...others }: Partial<Work> = Object.fromEntries(
      known.map((key) => [key, byLabel[WORK_LABELS[key]]]),
    );
    if (rowsScanned === undefined || rowsProduced === undefined || known.length < totals.length) {
      throw new InputError('expected "work" with the rows scanned and produced');
    }
    const work = { rowsScanned, rowsProduced, ...others };
    const operators = this.section(OPERATOR_ROWS, parseCount);
    return { evaluations: recordOf(calls), work, ...(operators.length > 0 && { operatorRows: recordOf(operators) }) };
  }

  private provenance(): Provenance {
    if (!/^provenance(?: |$)/.test(this.line())) return {};
    const { attributes } = parseNode(this.line());
    this.index++;
    return Object.fromEntries(Object.entries(attributes).map(([key, value]) => [key, String(value)]));
  }
}

function parseCount(line: string): [string, number] {
  const [, name, count] = /^(.+): (\d+(?:\.\d+)?(?:e[+-]\d+)?)$/.exec(line) ?? [];
  if (name === undefined) throw new InputError('expected "name: count"');
  return [parseText(name), Number(count)];
}

/** The inverse of `printTree`. */
export function parseTree(lines: readonly string[]): PlanNode {
  return new BodyReader(['plan', ...lines.map((line) => INDENT + line)], 0).plan();
}

/** The inverse of `printGolden`. `file` is only for messages. */
export function parseGolden(text: string, file = 'golden'): Golden {
  const lines = linesOf(text);
  checkWhole(lines, file);
  const reader = new BodyReader(lines, 1);
  try {
    return { ...reader.golden(), ...(lines[0] === FORMAT_1 && { format: 1 }) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new DamagedGoldenError(`${file}:${reader.index + 1}: the golden cannot be read: ${error.message}.`);
  }
}

const CONFLICT = /^<{7}.*\n([^]*?)(?:^\|{7}.*\n[^]*?)?^={7}\n([^]*?)^>{7}.*\n/gm;

/** The goldens that each side of a merge conflict had, of those that can be read. */
export function sidesOfConflict(text: string): Golden[] {
  const whole = `${linesOf(text).join('\n')}\n`;
  return ['$1', '$2'].flatMap((side) => {
    try {
      return [parseGolden(whole.replace(CONFLICT, side))];
    } catch {
      return [];
    }
  });
}
