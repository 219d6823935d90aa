// A scratch database shares its server with real ones. Changes to their shared catalogs are seen and rolled back as the
// schema runs. This finds, before anything runs, what no rollback would undo. A throwaway cluster shares only the
// machine and the network.
import type { Node, RangeVar } from 'libpg-query';
import { at, groupBy } from '../../../../src/base/collections.js';
import { InputError } from '../../../../src/base/errors.js';
import { spanIn, type Snippet } from '../../../../src/base/source.js';
import { loadPostgresGrammar, namesIn } from '../../../../src/sql/postgres/grammar.js';
import type { Place } from '../session.js';
import { reachedFrom, wordsOf } from '../sql-words.js';

/** A pattern for a statement's words, with spaces between them, and the reason that it gives. */
type Harm = readonly [RegExp, (found: RegExpExecArray) => string];

const callsOf = (...names: readonly string[]): Harm => [
  new RegExp(`(?:^| )(${names.join('|')}) \\(`),
  ([, name = '']) => `calls ${name.replaceAll(' ', '')}`,
];

/** What reaches other servers, files or programs. */
const BEYOND_THE_SERVER: readonly Harm[] = [
  callsOf(
    'lo_export|pg_file_(?:write|rename|unlink|sync)|dblink(?:_exec|_connect|_connect_u|_open|_send_query)?',
    '(?<!(?:table|on|into|exists|references|\\.) )http|http_(?:get|post|put|patch|delete|head)|(?:aws_s3|aws_lambda|pglogical) \\. \\w+',
  ),
  [/\bcopy [^;]*\b(?:to (?:'|%)|(?:to|from) program\b)/, () => "copies to the server's files or programs"],
  [/\bimport foreign schema\b/, () => 'imports from another server'],
  [/\blanguage (?:' )?(c|internal|plsh|plr|pl\w+u)\b/, ([, name]) => `runs code in the untrusted language ${name}`],
];

const ON_THE_SERVER: readonly Harm[] = [
  callsOf(
    'pg_(?:terminate|cancel)_backend|pg_reload_conf|pg_rotate_logfile\\w*|pg_promote|pg_log_\\w+',
    'pg_(?:create|copy|drop|sync)_\\w*replication_slots?|pg_replication_(?:slot_advance|origin_\\w+)',
    'pg_logical_(?:slot_get\\w+|emit_message)|pg_switch_wal|pg_create_restore_point|pg_wal_replay_\\w+',
    'pg_backup_st\\w+|pg_st(?:art|op)_backup|pg_stat_reset_(?:shared|slru|replication_slot|subscription_stats|backend_stats)',
    'pg_(?:en|dis)able_data_checksums|pg_stat_statements_reset|pg_background_\\w+|autoprewarm_\\w+|cron \\. \\w+',
  ),
  [/\bprepare transaction\b/, () => 'prepares a transaction'],
  [/(?:^|(?:;|begin|then|loop) )checkpoint ;/, () => 'forces a checkpoint'],
  [/\btrack_counts\b/, () => 'sets track_counts, by which planlock sees what it changes'],
];

const COMMITS = /\b(?:commit|rollback)(?: and (?:no )?chain)? ;/;
const CHANGES_SHARED =
  /\b(?:(?:create|alter|drop) (?:role|group|user(?! mapping)|database|tablespace|subscription)|on (?:database|tablespace|parameter|role)|(?:reassign|drop) owned|(?:grant|revoke) (?:(?! on )[^;])* (?:to|from)|pg_(?:authid|auth_members|database|db_role_setting))\b/;

/** These define or describe an object, and run none of its code. */
const ONLY_NAMES =
  /^(?:CreateFunction|View|Comment|Grant|AlterOwner|AlterFunction|AlterObjectSchema|Drop|Rename|Define|CreateForeignTable|SecLabel)Stmt$/;
/** A foreign table is outside the database, but only these write to one. */
const MAY_WRITE =
  /\b(?:insert into|update|delete from|merge into|truncate|copy)\b(?! (?:on|of|or|cascade|restrict|no|set)\b)/;

interface Statement {
  readonly snippet: Snippet;
  readonly node: Node;
  readonly kind: string;
  readonly words: readonly string[];
}

const nameOf = (relation: RangeVar | undefined): string[] => (relation?.relname ? [relation.relname] : []);

/** The names by which another statement can set this one's code going. */
function namesDefinedBy({ node }: Statement): string[] {
  if ('CreateFunctionStmt' in node) return namesIn(node.CreateFunctionStmt.funcname).slice(-1);
  if ('ViewStmt' in node) return nameOf(node.ViewStmt.view);
  if ('RenameStmt' in node) return node.RenameStmt.newname ? [node.RenameStmt.newname] : [];
  if ('DefineStmt' in node) return namesIn(node.DefineStmt.defnames).slice(-1);
  if (!('CreateForeignTableStmt' in node)) return [];
  const { relation, inhRelations = [] } = node.CreateForeignTableStmt.base ?? {};
  return [relation, ...inhRelations.map((parent) => ('RangeVar' in parent ? parent.RangeVar : undefined))].flatMap(
    nameOf,
  );
}

const changesOnlyOwner = (node: Node): boolean =>
  'AlterTableStmt' in node &&
  (node.AlterTableStmt.cmds ?? []).every(
    (step) => 'AlterTableCmd' in step && step.AlterTableCmd.subtype === 'AT_ChangeOwner',
  );

/** The planner itself calls a function that is not volatile. */
const runsCode = ({ node, kind, words }: Statement): boolean =>
  !(ONLY_NAMES.test(kind) || changesOnlyOwner(node)) ||
  (kind === 'CreateFunctionStmt' &&
    words.some((word) => word === 'immutable' || word === 'stable') &&
    !isCompiled(words));

const isCompiled = (words: readonly string[]): boolean =>
  /\blanguage (?:' )?(?:c|internal|pl\w+u)\b/.test(words.join(' '));

function harmOf(
  statement: Statement,
  definitions: ReadonlyMap<string, readonly Statement[]>,
  onServer: boolean,
): string | undefined {
  const plain = [statement, ...reachedFrom(statement.words, definitions)];
  // A function that executes text may be given the statement as a string.
  const executes = plain.some(({ words }) =>
    words.some((word) => word === 'execute' || word.startsWith('query_to_xml')),
  );
  const words = executes ? wordsOf(statement.snippet.text, true) : statement.words;
  const reached = [{ ...statement, words }, ...reachedFrom(words, definitions)];
  const text = reached.map((one) => `${one.words.join(' ')} ;`).join(' ');
  for (const [pattern, reason] of [...BEYOND_THE_SERVER, ...(onServer ? ON_THE_SERVER : [])]) {
    const found = pattern.exec(text);
    if (found) return reason(found);
  }
  if (reached.some(({ kind }) => kind === 'CreateForeignTableStmt') && MAY_WRITE.test(text))
    return 'may write to a foreign table';
  const commits = onServer && statement.kind !== 'TransactionStmt' && COMMITS.test(text);
  return commits && CHANGES_SHARED.test(text)
    ? "commits by itself, and changes the server's roles or databases"
    : undefined;
}

/** A plain call, as in `SELECT pg_terminate_backend(pid) FROM …`, makes nothing that a plan depends on. */
function makesNothing({ node, words }: Statement, definitions: ReadonlyMap<string, readonly Statement[]>): boolean {
  if ('CheckPointStmt' in node || ('CopyStmt' in node && !node.CopyStmt.is_from)) return true;
  const isPlain = 'SelectStmt' in node && !node.SelectStmt.intoClause && !node.SelectStmt.withClause;
  return isPlain && reachedFrom(words, definitions).length === 0;
}

/** Gives the statements to leave out. Throws for one that acts outside its database, and may also shape the schema. */
export async function screenSchema(
  snippets: readonly Snippet[],
  place: Exclude<Place, 'pglite'> = 'server',
): Promise<ReadonlySet<Snippet>> {
  const parse = await loadPostgresGrammar();
  const statements = snippets.flatMap((snippet) =>
    parse(snippet).statements.flatMap(({ stmt: node }): Statement[] => {
      if (!node) return [];
      const kind = at(Object.keys(node), 0);
      return [
        { snippet, node, kind, words: wordsOf(snippet.text, kind === 'DoStmt' || kind === 'CreateFunctionStmt') },
      ];
    }),
  );
  const named = statements.flatMap((one) => namesDefinedBy(one).map((name) => ({ ...one, name: name.toLowerCase() })));
  const definitions = groupBy(named, ({ name }) => name);
  const leftOut = new Set<Snippet>();
  for (const statement of statements.filter(runsCode)) {
    const harm = harmOf(statement, definitions, place === 'server');
    if (harm === undefined) continue;
    if (!makesNothing(statement, definitions)) {
      const [ours, key] =
        place === 'server' ? ['scratch database', 'without "url"'] : ['throwaway cluster', 'on PGlite'];
      throw new InputError(
        `this statement ${harm}, which acts outside the ${ours}. Nothing was run. Take it out of the schema, or plan ${key}`,
        spanIn(statement.snippet),
      );
    }
    leftOut.add(statement.snippet);
  }
  return leftOut;
}
