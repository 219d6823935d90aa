import type { Dialect } from '../../src/catalog/catalog.js';

const SPELLINGS: Readonly<Record<Exclude<Dialect, 'postgres'>, Readonly<Record<string, string>>>> = {
  spark: { text: 'string', 'double precision': 'double', '::float8': 'D', materialized: '', timestamptz: 'timestamp' },
  mysql: {
    'as text)': 'as char)',
    'as integer)': 'as signed)',
    'as bigint)': 'as signed)',
    'double precision': 'double',
    '::float8': 'e0',
    materialized: '',
    timestamptz: 'timestamp',
  },
};

const PIECE = /'[^']*'|"(?:[^"]|"")*"|\bas (?:text|integer|bigint)\)|::float8|(?<![.\w])(?:double precision|\w+)/g;

/** Generated SQL, which is PostgreSQL's, with another dialect's quotes and types. What that dialect lacks stays as it is. */
export function respelled(sql: string, dialect: Dialect): string {
  if (dialect === 'postgres') return sql;
  const spellings = SPELLINGS[dialect];
  const spell = (piece: string): string => (Object.hasOwn(spellings, piece) ? (spellings[piece] ?? piece) : piece);
  return sql.replace(PIECE, (piece) => {
    if (piece.startsWith('"')) return `\`${piece.slice(1, -1).replaceAll('""', '"').replaceAll('`', '``')}\``;
    return piece.startsWith('as ') ? spell(piece).replace(/\w+(?=\))/, spell) : spell(piece);
  });
}
