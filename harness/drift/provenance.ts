import { escape, unescape } from 'node:querystring';
import { at, memoize } from '../../src/base/collections.js';
import type { Case } from '../model/case.js';
import { traceOf, type Engine, type Planned, type Snapshot, type Trace } from '../model/engine.js';
import type { Provenance } from '../model/golden.js';
import type { Config } from '../suite/config.js';
import { digestOf, queryDigest, SHORT_LENGTH, shortDigest } from '../suite/digest.js';
import { FACT_SUM_LENGTH, factSum } from './causes/plan-facts.js';
import { packObjects, unpackObjects, type Objects } from './causes/schema-objects.js';
import type { Sizes } from '../analysis/sizing.js';

/** One case, planned with one set of rules. */
export interface PlanningRun {
  readonly testCase: Case;
  readonly config: Config;
  readonly engine: Engine;
  readonly rules: ReadonlySet<string>;
  /** Absent when the plan failed an integrity check. */
  readonly planned?: Planned;
}

/** A plan in the trace: the input plan, which has no rule, or the plan just after a rule changed it. */
export interface Stage {
  readonly rule?: string;
  readonly digest: string;
  /** The sum of its facts. */
  readonly sum?: number;
}

/** A golden's provenance, read back. A golden that was edited by hand may lack any part. */
export interface Origin {
  readonly query?: string;
  readonly schema?: string;
  readonly data?: string;
  readonly statistics?: string;
  readonly settings?: string;
  readonly engine?: string;
  /** The `rosterDigest` of the engine's rules. */
  readonly rules?: string;
  readonly off: ReadonlySet<string>;
  /** Absent when the engine does not say. */
  readonly fired?: ReadonlySet<string>;
  /** Empty when the engine has no trace. */
  readonly stages: readonly Stage[];
  /** These two are absent when the engine does not tell them. */
  readonly objects?: Objects;
  readonly sizes?: Sizes;
  /** Present when some of those sizes are assumed. */
  readonly assumed?: string;
}

/** An empty list says more than one that is absent. */
const NONE = '-';

/** Tells whether the engine has gained or lost a rule. */
export const rosterDigest = (names: readonly string[]): string => shortDigest(names.toSorted().join());

const spellNames = (names: readonly string[]): string => names.map(escape).join();

const readNames = (text = ''): string[] =>
  text
    .split(',')
    .filter((name) => name !== '' && name !== NONE)
    .map((name) => unescape(name));

/** Only what would be misread is escaped, so that a name stays legible. */
const spellEntries = (entries: readonly (readonly [string, string | number])[]): string =>
  entries.map(([name, value]) => `${name.replace(/[%,:]/g, escape)}:${value}`).join() || NONE;

const readEntries = (text: string): [string, string][] =>
  text.split(',').flatMap((entry) => {
    const [name = '', value] = entry.split(':');
    return value === undefined ? [] : [[unescape(name), value]];
  });

type KnownStages = Map<string, Required<Omit<Stage, 'rule'>>>;

/** The variants of a case start with the same steps, and printing each step's plan is most of the cost here. */
const stagesByPath = memoize<Engine, (testCase: Case) => KnownStages>(() => memoize(() => new Map()));

/**
 * `trace` is the input plan's digest, then for each step its rule's place in `fired` and its plan's digest.
 * `facts` is the sum of each of those plans' facts. All are in base 36.
 */
function spellTrace({ input, steps }: Trace, fired: readonly string[], known: KnownStages): Provenance {
  let path = '';
  const stageAfter = (rule: string, snapshot: Snapshot): { digest: string; sum: number } => {
    path = digestOf(path + rule);
    let stage = known.get(path);
    if (!stage) {
      const tree = snapshot.tree();
      known.set(path, (stage = { digest: shortDigest(JSON.stringify(tree)), sum: factSum(tree) }));
    }
    return stage;
  };
  const stages = [stageAfter('', input), ...steps.map((step) => stageAfter(step.rule, step))];
  const ruleAt = (place: number): string => (place === 0 ? '' : fired.indexOf(at(steps, place - 1).rule).toString(36));
  return {
    trace: stages.map(({ digest }, place) => ruleAt(place) + digest).join('.'),
    facts: stages.map(({ sum }) => sum.toString(36).padStart(FACT_SUM_LENGTH, '0')).join(''),
  };
}

function readStages(trace: string | undefined, facts = '', fired: readonly string[]): Stage[] {
  const words = trace?.split('.') ?? [];
  const sumAt = (place: number): number | undefined =>
    facts.length === words.length * FACT_SUM_LENGTH
      ? parseInt(facts.slice(place * FACT_SUM_LENGTH, (place + 1) * FACT_SUM_LENGTH), 36)
      : undefined;
  return words.map((word, place) => ({
    rule: fired[parseInt(word.slice(0, -SHORT_LENGTH), 36)],
    digest: word.slice(-SHORT_LENGTH),
    sum: sumAt(place),
  }));
}

/** The part of a provenance that says which rules did what. Empty when the engine does not tell. */
export async function traceProvenance(planned?: Planned, known: KnownStages = new Map()): Promise<Provenance> {
  const trace = await traceOf(planned);
  if (!trace && !planned?.fired) return {};
  const stepped = trace?.steps.map(({ rule }) => rule) ?? [];
  const fired = [...new Set([...stepped, ...Object.keys(planned?.fired ?? {}).sort()])];
  return { fired: spellNames(fired) || NONE, ...(trace && spellTrace(trace, fired, known)) };
}

/** What a golden stores so that a later drift can be traced to its cause. */
export async function provenanceOf({ testCase, config, engine, rules, planned }: PlanningRun): Promise<Provenance> {
  const inputs = await planned?.inputs();
  const traced = await traceProvenance(planned, stagesByPath(engine)(testCase));
  const roster = engine.rules.map((rule) => rule.name);
  const objects = packObjects(inputs?.objects ?? {});
  const parts = {
    engine: engine.version,
    query: queryDigest(testCase, config.dialect),
    schema: inputs?.schema,
    data: inputs?.data,
    statistics: inputs?.statistics,
    settings: inputs?.settings,
    objects: objects.length > 0 && spellEntries(objects),
    sizes: inputs?.sizes && spellEntries(Object.entries(inputs.sizes).sort()),
    assumed: inputs?.isAssumed && 'yes',
    rules: traced.fired && rosterDigest(roster),
    off: spellNames(roster.filter((name) => !rules.has(name)).sort()),
    ...traced,
  };
  return Object.fromEntries(Object.entries(parts).filter((part): part is [string, string] => Boolean(part[1])));
}

export const originOf = memoize(({ off, fired, trace, facts, objects, sizes, ...digests }: Provenance): Origin => ({
  ...digests,
  off: new Set(readNames(off)),
  fired: fired === undefined ? undefined : new Set(readNames(fired)),
  stages: readStages(trace, facts, readNames(fired)),
  objects: objects === undefined ? undefined : unpackObjects(readEntries(objects)),
  sizes: sizes === undefined ? undefined : new Map(readEntries(sizes).map(([table, rows]) => [table, Number(rows)])),
}));
