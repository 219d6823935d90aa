import { didYouMean, InputError } from '../../src/base/errors.js';
import { descriptorOf } from '../engines/descriptors.js';
import { GoldenStore } from '../golden/golden-store.js';
import { storedCasesIn } from '../golden/stored-cases.js';
import type { Corpus } from '../model/case.js';
import type { Shard } from '../model/report.js';
import type { Config } from '../suite/config.js';
import { loadCorpus } from '../suite/load-corpus.js';
import { displayPath } from '../suite/paths.js';
import { matcherFor } from '../suite/select-cases.js';
import { isInShard } from './shard.js';

export const idsIn = ({ cases, skipped, failures }: Corpus): string[] =>
  [...cases, ...skipped, ...failures].map(({ id }) => id);

function matchesNothing(pattern: string, { cases, skipped, failures }: Corpus): boolean {
  const matches = matcherFor([pattern]);
  // A file that failed to load may hold the case, and that failure is the better message.
  return failures.length === 0 && ![...cases, ...skipped].some(({ id }) => matches(id));
}

/** The cases that match. A gate that checks nothing must not pass, so every pattern has to match one. */
export async function selectCases(config: Config, patterns: readonly string[]): Promise<Corpus> {
  const plansViews = descriptorOf(config.engine.name).ownOptimizer ?? false;
  const stored = storedCasesIn(new GoldenStore(config.golden, config.engine.name, config.cwd));
  const corpus = await loadCorpus(config, { patterns, plansViews, stored });
  const ids = new Set(idsIn(corpus));
  const unmatched = patterns.find((pattern) => !ids.has(pattern) && matchesNothing(pattern, corpus));
  if (unmatched !== undefined) {
    const hint = didYouMean(unmatched, idsIn(await loadCorpus(config, { stored })));
    throw new InputError(`no case matches "${unmatched}".${hint}`);
  }
  if (ids.size === 0) throw new InputError(`there are no cases in ${displayPath(config.queries, config.cwd)}.`);
  return corpus;
}

export function shardOf({ cases, skipped, failures }: Corpus, shard: Shard | undefined): Corpus {
  const isMine = ({ id }: { id: string }): boolean => isInShard(id, shard);
  return { cases: cases.filter(isMine), skipped: skipped.filter(isMine), failures: failures.filter(isMine) };
}

export const notesOnSelection = ({ cases, failures }: Corpus): string[] =>
  cases.length + failures.length === 0 ? ['Nothing was checked, because every case is skipped.'] : [];
