import { at, memoize } from '../../src/base/collections.js';
import type { Source } from '../../src/base/source.js';
import { isGoldenText, parseGolden } from '../golden/parse-golden.js';
import type { PlanConventions } from '../model/conventions/conventions.js';
import type { Golden } from '../model/golden.js';
import { ENGINE_NAMES } from '../suite/engine-settings.js';
import { xmlTests, yamlTests } from './containers/documents.js';
import { looseTrees, wholeFile } from './containers/loose.js';
import { dashedRecords, impalaTests, sparkPlans } from './containers/records.js';
import type { Container, Section } from './containers/section.js';
import { dataFusionTables, psqlTables, tidbTables } from './containers/tables.js';
import { isRenumberedFromOne } from './formats/column-ids.js';
import type { Notation } from './formats/format.js';
import { formatOf } from './formats/formats.js';
import { INDENTED } from './formats/indented.js';
import { joined, linesOf, unreadable, type Line } from './formats/outline.js';

/** One of a file's plans. It is read only when its text differs from the other side's. */
export interface StoredPlan extends Section {
  readonly text: string;
}

export interface PlanFile {
  readonly lines: readonly Line[];
  readonly plans: readonly StoredPlan[];
}

export interface ReadPlan {
  readonly engine: string;
  readonly golden: Golden;
  readonly conventions?: PlanConventions;
  /** Absent for a golden, of which the reader knows every word. */
  readonly wording?: { readonly text: string; readonly notation: Notation };
}

/** Each with what a file must hold for it to be tried. The first that finds a plan has the file. */
const CONTAINERS: readonly (readonly [RegExp, Container])[] = [
  [/\bsql: /, yamlTests],
  [/<TestCase /, xmlTests],
  [/QUERY PLAN|\n-----+\n/, psqlTables],
  [/\n----\s/, dashedRecords],
  [/---- [A-Z]*PLAN/, impalaTests],
  [/operator info/, tidbTables],
  [/ Plan ==/, sparkPlans],
  [/\| plan_type/, dataFusionTables],
  [/\S/, wholeFile],
  [/\S/, looseTrees],
];

/** A line that was copied from a web page may have only no-break spaces. Beside ordinary ones, they are data. */
const withPlainSpaces = (line: Line): Line =>
  /\w.* /.test(line.text) ? line : { ...line, text: line.text.replaceAll('\u00a0', ' ') };

function sectionsIn(lines: readonly Line[], text: string): Section[] {
  if (isGoldenText(text)) return [{ statement: '', title: '', heading: at(lines, 0), lines, frame: lines, lead: [] }];
  for (const [sign, container] of CONTAINERS) {
    const sections = sign.test(text) ? container(lines) : [];
    if (sections.length > 0) return sections;
  }
  return [];
}

/** Finds the plans in a file, in any format that `diff` reads. It may well hold none. */
export function planFileOf(source: Source): PlanFile {
  const isFromWeb = source.text.includes('\u00a0');
  const lines = isFromWeb ? linesOf(source).map(withPlainSpaces) : linesOf(source);
  const plans = sectionsIn(lines, isFromWeb ? joined(lines) : source.text).map((section) => ({
    ...section,
    statement: section.statement.replace(/\s+/g, ' ').trim(),
    text: joined(section.lines),
  }));
  return { lines, plans };
}

const startsFromOne = memoize(({ text }: StoredPlan) => isRenumberedFromOne(text));

/** `other` is the plan that it is compared with. A small plan may show no sign of its format, while the other does. */
export function readPlan(plan: StoredPlan, other = plan): ReadPlan {
  const { text, lines, heading } = plan;
  const { source } = heading.span;
  if (isGoldenText(source.text)) {
    // A golden lies under a folder that is named after its engine.
    const engine = source.path.split(/[/:]/).findLast((folder) => ENGINE_NAMES.some((name) => name === folder));
    return { engine: engine ?? 'planlock', golden: parseGolden(source.text, source.path) };
  }
  // A literal may hold such a code too, so dropping them could hide a change.
  const coloured = text.includes('\u001b[') && lines.find((line) => line.text.includes('\u001b['));
  if (coloured) throw unreadable(coloured, "the plan has a terminal's colour codes. Save it without colours");
  if (text.trim() === '') throw unreadable(heading, 'there is no plan here');
  const format = formatOf(text) ?? formatOf(other.text) ?? INDENTED;
  const reading = format.read(lines, startsFromOne(plan) && startsFromOne(other));
  const { engine, trees, notation } = reading;
  const root = trees.length === 1 ? at(trees, 0) : { operator: 'Plans', attributes: {}, children: trees };
  return {
    engine,
    golden: { plan: root, provenance: {} },
    conventions: format.conventions,
    wording: { text: reading.text ?? text, notation },
  };
}
