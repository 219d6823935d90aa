import type { Command } from './command.js';

interface CommandEntry {
  readonly summary: string;
  load(): Promise<{ command: Command }>;
}

/** A run loads only the module of the command that it names. */
export const COMMANDS: Readonly<Record<string, CommandEntry>> = {
  init: { summary: 'Write a small working suite', load: () => import('./commands/init.js') },
  check: { summary: 'Compare plans and counts with the goldens', load: () => import('./commands/check.js') },
  update: { summary: 'Rewrite the goldens that differ', load: () => import('./commands/update.js') },
  review: { summary: 'Accept or reject the drift, group by group', load: () => import('./commands/review.js') },
  advise: { summary: 'Find slow plans, and the indexes that mend them', load: () => import('./commands/advise.js') },
  explain: { summary: "Print a plan, or each rule's step towards it", load: () => import('./commands/explain.js') },
  run: { summary: 'Evaluate cases, and print rows and counts', load: () => import('./commands/run.js') },
  verify: {
    summary: 'Compare rows between variants and with a real database',
    load: () => import('./commands/verify.js'),
  },
  impact: {
    summary: 'Show what a rule, or a change since a git ref, does',
    load: () => import('./commands/impact.js'),
  },
  diff: { summary: "Explain how plans in another tool's files differ", load: () => import('./commands/diff.js') },
  rules: { summary: "List the engine's rules", load: () => import('./commands/rules.js') },
  data: { summary: 'Generate data on which the queries return rows', load: () => import('./commands/data.js') },
  fuzz: { summary: 'Search for queries that a rule gets wrong', load: () => import('./commands/fuzz.js') },
  merge: { summary: 'Join the JSON reports of shards into one verdict', load: () => import('./commands/merge.js') },
  capture: {
    summary: 'Write cases from the queries that a PostgreSQL server ran',
    load: () => import('./commands/capture.js'),
  },
  statistics: {
    summary: "Capture a PostgreSQL server's statistics to a file",
    load: () => import('./commands/statistics.js'),
  },
};
