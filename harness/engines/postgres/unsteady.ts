// What can differ between two runs on a database that has not changed.
import { explainInputs, explainNodes, textsOf, type ExplainNode } from './explain-output.js';

const CLOCK =
  /(?<![\w."])(?:(?:now|(?:transaction|statement|clock)_timestamp)\(\)|(?:CURRENT_(?:DATE|TIME|TIMESTAMP)|LOCALTIME|LOCALTIMESTAMP)\b)/;
const SEEDED = /\brandom(?:_normal)?\(/;
const UNSEEDED = /\b(?:gen_random_uuid|gen_random_bytes|uuid_generate_v[14]|uuidv[47])\(/;

const READS_CLOCK = "it reads the server's clock";

const isCondition = (field: string): boolean => /(?:Cond|Filter)$/.test(field);

export interface Unsteadiness {
  /** Why the estimates move by themselves, if they do. */
  readonly estimates?: string;
  readonly counts?: string;
  readonly rows?: string;
}

const withoutLiterals = (text: string): string => text.replace(/'[^']*'/g, '');

/** `isPinned` is for a plan in which a fixed time stands for a literal such as 'today'. */
export function unsteadinessOf(plan: ExplainNode, clockRuns: boolean, isPinned: boolean): Unsteadiness {
  const nodes = explainNodes(plan);
  const expressions = (wanted: (field: string, node: ExplainNode) => boolean): string =>
    nodes
      .flatMap((node) => textsOf(node, ...Object.keys(node).filter((field) => wanted(field, node))))
      .map(withoutLiterals)
      .join('\n');
  const byClock = (text: string): string | undefined => (clockRuns && CLOCK.test(text) ? READS_CLOCK : undefined);
  const byChance = (pattern: RegExp, text: string): string | undefined => {
    const call = pattern.exec(text)?.[0];
    return call && `it calls ${call})`;
  };
  const sampled = nodes.some((node) => 'Sampling Method' in node && !('Repeatable Seed' in node));
  const all = expressions(() => true);
  if (!sampled && !isPinned && ![CLOCK, SEEDED, UNSEEDED].some((pattern) => pattern.test(all))) return {};
  // A condition or key spells out its inputs' expressions, unless they come from a subquery.
  const subqueries = nodes.flatMap((node) => (node['Node Type'] === 'Subquery Scan' ? explainInputs(node) : []));
  const steering = expressions(
    (field, node) => field !== 'Output' || 'Subplan Name' in node || subqueries.includes(node),
  );
  const counts = sampled
    ? 'its TABLESAMPLE has no REPEATABLE seed'
    : ((isPinned ? READS_CLOCK : byClock(steering)) ?? byChance(UNSEEDED, steering));
  return {
    estimates: byClock(expressions(isCondition)),
    counts,
    rows: counts ?? byClock(all) ?? byChance(UNSEEDED, all) ?? byChance(SEEDED, all),
  };
}
