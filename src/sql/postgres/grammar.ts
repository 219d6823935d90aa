import type { Node, RawStmt } from 'libpg-query';
import type { Snippet } from '../../base/source.js';
import { SnippetPass } from '../snippet-pass.js';

export type PostgresLibrary = typeof import('libpg-query');

export async function loadPostgresLibrary(): Promise<PostgresLibrary> {
  const library = await import('libpg-query');
  await library.loadModule();
  return library;
}

/** The kinds of statement that have a plan. */
export const isPlannable = (statement: Node): boolean =>
  ['SelectStmt', 'InsertStmt', 'UpdateStmt', 'DeleteStmt', 'MergeStmt'].some((kind) => kind in statement);

/** A snippet as PostgreSQL's grammar read it. */
export class PostgresReading extends SnippetPass {
  private readonly offsetsByByte: Uint32Array | undefined;

  /** The grammar saw `prefix` ASCII characters before the snippet's text. */
  constructor(
    snippet: Snippet,
    private readonly prefix: number,
  ) {
    super(snippet);
    this.offsetsByByte = /[\u0080-\uffff]/.test(snippet.text) ? offsetsByByte(snippet.text) : undefined;
  }

  /** A node's location counts UTF-8 bytes. It is omitted when 0, and -1 when the grammar made the node up. */
  offsetOf(location: number | undefined): number {
    const byte = Math.max(0, (location ?? 0) - this.prefix);
    return this.offsetsByByte ? (this.offsetsByByte[byte] ?? this.snippet.text.length) : byte;
  }
}

function offsetsByByte(text: string): Uint32Array {
  const bytes = new TextEncoder().encode(text);
  const offsets = new Uint32Array(bytes.length);
  let offset = 0;
  bytes.forEach((byte, index) => {
    offsets[index] = offset;
    const continues = (byte & 0xc0) === 0x80;
    if (!continues) offset += byte >= 0xf0 ? 2 : 1;
  });
  return offsets;
}

export interface RawParse {
  readonly statements: readonly RawStmt[];
  readonly reading: PostgresReading;
}

/** Parses `prefix` and then the snippet. Errors point into the snippet. */
type PostgresGrammar = (snippet: Snippet, prefix?: string) => RawParse;

export async function loadPostgresGrammar(): Promise<PostgresGrammar> {
  const library = await loadPostgresLibrary();
  return (snippet, prefix = '') => {
    const reading = new PostgresReading(snippet, prefix.length);
    return { statements: parse(library, reading, prefix), reading };
  };
}

const NAMED_PARAMETER = /^:[A-Za-z_]\w*/;
const OUT_OF_STACK = /^(stack depth limit exceeded|memory exhausted)/;

function parse(library: PostgresLibrary, reading: SnippetPass, prefix: string): readonly RawStmt[] {
  let { text } = reading.snippet;
  if (text.includes('\0')) throw reading.error('SQL cannot hold a NUL character', text.indexOf('\0'));
  for (;;) {
    try {
      return library.parseSync(`${prefix}${text}\n`).stmts ?? [];
    } catch (error) {
      if (!library.hasSqlDetails(error)) throw error;
      if (OUT_OF_STACK.test(error.message)) throw reading.tooDeep(0);
      // Unlike a node's location, an error's position counts code points.
      const before = [...text].slice(0, Math.max(0, (error.sqlDetails?.cursorPosition ?? 0) - prefix.length));
      const at = before.join('').length;
      // The grammar itself finds each `:name`, so none is taken from a string, a comment or a cast.
      const parameter = NAMED_PARAMETER.exec(text.slice(at))?.[0];
      if (parameter === undefined) throw reading.error(firstLine(error.message), Math.min(at, text.trimEnd().length));
      text = text.slice(0, at) + '$1'.padEnd(parameter.length) + text.slice(at + parameter.length);
    }
  }
}

/** The message about an unterminated string quotes all the rest of the text. */
const firstLine = (message: string): string => message.replace(/\n[^]*/, '"').replace(/^(.{160}).+/, '$1…"');

/** The names in a list of `String` nodes, such as the parts of a qualified name. */
export const namesIn = (nodes: readonly Node[] | undefined): string[] =>
  (nodes ?? []).filter((node) => 'String' in node).map((node) => node.String.sval ?? '');

export const itemsOf = (node: Node | undefined): readonly Node[] => (node && 'List' in node && node.List.items) || [];

/** The first location under a node, for the kinds that have none of their own. */
export function locationIn(tree: unknown): number | undefined {
  const pending = [tree];
  while (pending.length > 0) {
    const node = pending.pop();
    if (typeof node !== 'object' || node === null) continue;
    if ('location' in node && typeof node.location === 'number' && node.location >= 0) return node.location;
    for (const child of Object.values(node).reverse()) pending.push(child);
  }
  return undefined;
}
