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

/** The kinds of its first groups. The one after them is a name. */
const KINDS = ['literal', 'parameter', 'subplan', 'type'] as const;
const TOKEN = new RegExp(
  [
    String.raw`('(?:[^']|'')*'|\d[\w.]*)`,
    String.raw`(\$\d+)`,
    String.raw`((?:hashed )?(?:Init|Sub)Plan \w+)`,
    String.raw`((?<=::|COLLATE )${TYPE}|(?<=: )${TYPE}$|(?<=\)\.)col\d+)`,
    String.raw`(${NAME})`,
    String.raw`::|[<>=!~@&|?^*+/%-]+|\S`,
  ].join('|'),
  'gu',
);
const WORDS = new RegExp(WORD, 'gu');
const KEYWORD =
  /^(?:and|or|not|is|null|in|like|ilike|between|case|when|then|else|end|true|false|as|distinct|from|any|all|exists|array|row|collate|over|filter|by|date|timestamp|interval|asc|desc|nulls|first|last)$/i;
/** Most items of a plan are no more than this. */
const PLAIN_NAME = /^[A-Za-z_]\w*(?:#\d+)?$/;
const CAST = /^(?:try_|ansi_)?cast$/i;

/** The parts of a dotted name. */
export const partsOf = (name: string): string[] => (PLAIN_NAME.test(name) ? [name] : (name.match(WORDS) ?? []));

const kindOfName = (name: string, next?: string): TokenKind =>
  KEYWORD.test(name) || CAST.test(name) ? 'keyword' : next === '(' ? 'call' : 'column';

export function tokensOf(text: string): Token[] {
  if (PLAIN_NAME.test(text)) return [{ kind: kindOfName(text), text, start: 0, end: text.length, depth: 0 }];
  const tokens: Token[] = [];
  /** For each open bracket, whether it is a cast's, and whether that has come to its type. */
  const open: ('cast' | 'type' | 'other')[] = [];
  for (let found = TOKEN.exec(text); found; found = TOKEN.exec(text)) {
    const { 0: word, index: start } = found;
    const end = start + word.length;
    const group = found.indexOf(word, 1);
    let kind: TokenKind = group < 0 ? 'symbol' : (KINDS[group - 1] ?? kindOfName(word, text[end]));
    const lower = kind === 'keyword' ? word.toLowerCase() : '';
    if (word === ')' || word === ']' || lower === 'end') open.pop();
    if (open.includes('type')) kind = 'type';
    tokens.push({ kind, text: word, start, end, depth: open.length });
    if (word === '(' || word === '[' || (kind === 'keyword' && lower === 'case')) {
      open.push(word === '(' && CAST.test(tokens.at(-2)?.text ?? '') ? 'cast' : 'other');
    } else if (lower === 'as' && open.at(-1) === 'cast') open[open.length - 1] = 'type';
  }
  return tokens;
}
