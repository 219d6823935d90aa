import { InputError } from '../../src/base/errors.js';
import { explainDrift } from '../drift/explain-drift.js';
import { originOf, type PlanningRun } from '../drift/provenance.js';
import { descriptorOf } from '../engines/descriptors.js';
import { goldensMatch, warningsOnFormats } from '../golden/compare-goldens.js';
import { keyOfPath, pathOfKey, type GoldenKey } from '../golden/golden-path.js';
import { GoldenStore } from '../golden/golden-store.js';
import { isGoldenText, parseGolden } from '../golden/parse-golden.js';
import { failureOf } from '../model/failure.js';
import type { Golden } from '../model/golden.js';
import type { CaseResult, Report } from '../model/report.js';
import type { Surroundings } from '../model/surroundings.js';
import { arrange } from '../session/results.js';
import { configFor, type SessionOptions } from '../session/session.js';
import type { Config } from '../suite/config.js';
import { asIdPattern, matcherFor } from '../suite/select-cases.js';
import { filesAt } from './git-files.js';
import { Replanner } from './replanner.js';

interface BaseOptions extends SessionOptions {
  readonly base: string;
  readonly noEval: boolean;
}

const withoutCounts = (golden: Golden): Golden => ({ ...golden, counts: undefined });

const STALE_COUNTS =
  'its counts are not compared, as "update --no-eval" may have kept them from an earlier plan. "planlock update" counts afresh';

async function compare(
  then: Golden | undefined,
  now: Golden,
  base: string,
  { estimates: { tolerance }, engine }: Config,
  replan: () => Promise<PlanningRun | string>,
): Promise<Omit<CaseResult, 'id' | 'variant'>> {
  const isStale = [then, now].some((golden) => golden?.counts && golden.provenance.counts === 'stale');
  const [before, actual] = isStale ? [then && withoutCounts(then), withoutCounts(now)] : [then, now];
  const warnings = [...(isStale ? [STALE_COUNTS] : []), ...warningsOnFormats(then ?? now, now)];
  const facts = { counts: actual.counts, ...(warnings.length > 0 && { warnings }) };
  if (!before) return { status: 'missing', message: `added since ${base}`, ...facts, actual };
  if (goldensMatch(before, actual, tolerance)) return { status: 'pass', ...facts };
  const found = actual.invalid === undefined ? await replan() : undefined;
  const run = typeof found === 'string' ? undefined : found;
  const drift = await explainDrift(before, actual, {
    tolerance,
    run,
    conventions: descriptorOf(engine.name).conventions,
  });
  if (typeof found === 'string')
    facts.warnings = [...warnings, `the cause is guessed from the two goldens, as ${found}`];
  return { status: 'drift', message: `${drift.severity}: ${drift.reason}`, ...facts, drift, expected: before, actual };
}

/** What changed between the goldens at a git ref and those on disk. Drift fails nothing. */
export function reportSinceBase(options: BaseOptions, surroundings: Surroundings): Promise<Report> {
  const replanner = new Replanner(options, surroundings);
  return compareWithBase(options, surroundings, replanner).finally(() => replanner.close());
}

async function compareWithBase(
  options: BaseOptions,
  surroundings: Surroundings,
  replanner: Replanner,
): Promise<Report> {
  const { base, variant: variants = [] } = options;
  const config = await configFor(options, surroundings);
  const patterns = (options.patterns ?? []).map((pattern) => asIdPattern(pattern, config));
  const { name } = config.engine;
  const store = new GoldenStore(config.golden, name, surroundings.cwd);
  const matches = matcherFor(patterns);
  const isSelected = (key: GoldenKey | undefined): boolean =>
    key !== undefined && matches(key.id) && (variants.length === 0 || variants.includes(key.variant));
  const stored = await filesAt(base, store.folder, (path) => isSelected(keyOfPath(path)), surroundings.env);
  const read = (text: string, file: string): Golden => ({
    ...parseGolden(text, file),
    ...(options.noEval && { counts: undefined }),
  });

  const results: CaseResult[] = [];
  const versions = new Set<string | undefined>();
  for (const key of store.list().filter(isSelected)) {
    const [file, old] = [store.shownPath(key), stored.get(pathOfKey(key))?.toString()];
    stored.delete(pathOfKey(key));
    const place = { ...key, position: { file, line: 1, column: 1 } };
    try {
      const text = store.readText(key) ?? '';
      if (!isGoldenText(text) && !isGoldenText(old ?? '')) continue;
      const actual = read(text, file);
      versions.add(originOf(actual.provenance).engine);
      const before = old === undefined ? undefined : read(old, `${base}:${file}`);
      results.push({
        ...place,
        ...(await compare(before, actual, base, config, () => replanner.runBehind(key.id, actual))),
      });
    } catch (error) {
      results.push({ ...place, ...failureOf(error) });
    }
  }
  const removed = [...stored].filter(([, bytes]) => isGoldenText(bytes.toString())).map(([path]) => `${name}/${path}`);
  if (results.length + removed.length === 0) {
    const which = patterns.length + variants.length > 0 ? 'that match' : `of the ${name} engine`;
    throw new InputError(`there are no goldens ${which}, neither at ${base} nor now.`);
  }
  return {
    command: 'impact',
    engine: { name, version: [...versions].filter(Boolean).sort().join(', ') },
    cases: arrange(results),
    orphans: removed,
    notes: [
      `This compares the goldens at ${base} with those on disk. "planlock check" tells whether those are current.`,
    ],
    patterns,
    exitCode: results.some(({ status }) => status === 'error') ? 2 : 0,
  };
}
