// Engines print expressions in their own ways, so this knows only what they share.

export type TokenKind =
  | 'literal'
  | 'parameter'
  /** PostgreSQL's reference to a subplan, such as `SubPlan 1`. */
  | 'subplan'
  | 'column'
  /** The name of a function, before its bracket. */
  | 'call'
  /** A type, or a collation. */
  | 'type'
  | 'keyword'
  | 'symbol';

export interface Token {
  readonly kind: TokenKind;
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** How many brackets and CASEs enclose it. Those that open and close one are outside it. */
  readonly depth: number;
}

const WORD = String.raw`(?:"(?:[^"]|"")*"|\x60[^\x60]*\x60|[\p{L}_][\p{L}\p{N}_$]*)(?:#\d+L?)?`;
const NAME = String.raw`${WORD}(?:\.${WORD})*`;
const TYPE = String.raw`${NAME}(?: varying| precision)?(?:\([^()]*\))?(?: with(?:out)? time zone)?(?:\[\])*\??`;

const TOKEN = new RegExp(
  [
    String.raw`(?<literal>'(?:[^']|'')*'|\d[\w.]*)`,
    String.raw`(?<parameter>\$\d+)`,
    String.raw`(?<subplan>(?:hashed )?(?:Init|Sub)Plan \w+)`,
    String.raw`(?<type>(?<=::|COLLATE )${TYPE}|(?<=: )${TYPE}$|(?<=\)\.)col\d+)`,
    String.raw`(?<name>${NAME})`,
    String.raw`::|[<>=!~@&|?^*+/%-]+|\S`,
  ].join('|'),
  'gu',
);
const WORDS = new RegExp(WORD, 'gu');
const KEYWORD =
  /^(?:and|or|not|is|null|in|like|ilike|between|case|when|then|else|end|true|false|as|distinct|from|any|all|exists|array|row|collate|over|filter|by|date|timestamp|interval|asc|desc|nulls|first|last)$/i;
const CAST = /^(?:try_|ansi_)?cast$/i;

/** The parts of a dotted name. */
export const partsOf = (name: string): string[] => name.match(WORDS) ?? [];

export function tokensOf(text: string): Token[] {
  const tokens: Token[] = [];
  /** For each open bracket, whether it is a cast's, and whether that has come to its type. */
  const open: ('cast' | 'type' | 'other')[] = [];
  for (const { 0: word, index: start, groups = {} } of text.matchAll(TOKEN)) {
    const end = start + word.length;
    const lower = word.toLowerCase();
    let kind =
      (['literal', 'parameter', 'subplan', 'type'] as const).find((name) => groups[name]) ?? ('symbol' as TokenKind);
    if (groups.name) kind = KEYWORD.test(word) || CAST.test(word) ? 'keyword' : text[end] === '(' ? 'call' : 'column';
    if (word === ')' || word === ']' || (kind === 'keyword' && lower === 'end')) open.pop();
    if (open.includes('type')) kind = 'type';
    tokens.push({ kind, text: word, start, end, depth: open.length });
    if (word === '(' || word === '[' || (kind === 'keyword' && lower === 'case')) {
      open.push(word === '(' && CAST.test(tokens.at(-2)?.text ?? '') ? 'cast' : 'other');
    } else if (lower === 'as' && open.at(-1) === 'cast') open[open.length - 1] = 'type';
  }
  return tokens;
}
