import { isOtherMajor } from '../../golden/across-versions.js';
import type { Golden } from '../../model/golden.js';
import { plural } from '../../model/wording.js';
import { whereSchemaSays } from '../../suite/schema-mentions.js';
import { dataChanged, differs } from '../circumstances.js';
import { originOf, type PlanningRun } from '../provenance.js';
import { withinReach, type SchemaNow } from './reach.js';
import { describeObjectChange, isUsedIndex, likeliestFirst, objectChanges, vanishedIndexes } from './schema-objects.js';

export interface Cause {
  /** A rule, or `query`, `schema`, `data`, `settings`, `engine version` or `unknown`. */
  readonly name: string;
  readonly phrase: string;
  /** The phrase without what differs between cases that have this cause in common. */
  readonly gist?: string;
  /** The plans or a trial show it at work. Any other cause may be an old difference that did no harm. */
  readonly shown?: boolean;
  /** A rule that did something else, and may only have answered an earlier difference. */
  readonly suspected?: boolean;
  /** The schema only gained or lost columns, which a rule can know of only through the input plan. */
  readonly onlyColumns?: boolean;
  /** A new major version may be all that makes this input seem different. */
  readonly isDoubtful?: boolean;
}

const schemaOf = ({ engine, config }: PlanningRun): SchemaNow => ({
  hasTable: (name) => engine.tables?.includes(name) ?? true,
  says: (change) => whereSchemaSays(config, change) !== undefined,
});

async function schemaCause(expected: Golden, actual: Golden, run?: PlanningRun): Promise<Cause | undefined> {
  const [before, after] = [originOf(expected.provenance), originOf(actual.provenance)];
  if (!differs(before.schema, after.schema)) return undefined;
  const edited = differs(before.query, after.query);
  const plans = [expected.plan, actual.plan];
  const labels = Object.keys((await run?.planned?.inputs())?.objects ?? {});
  const vanished = after.objects && !edited ? vanishedIndexes(expected.plan, after.objects) : [];
  const changes =
    before.objects && after.objects ? objectChanges(before.objects, after.objects, labels, edited) : vanished;
  const [first, ...rest] = likeliestFirst(withinReach(changes, plans, run && schemaOf(run)), plans);
  // The digest covers what the query names, so an edit alone can move it.
  if (!first && edited && before.objects && after.objects) return undefined;
  // Another version may print a definition in other words.
  const isDoubtful = isOtherMajor(expected, actual) && changes.every(({ how }) => how === 'changed');
  if (!first) return isDoubtful ? undefined : { name: 'schema', phrase: 'the schema changed' };
  const place = run && whereSchemaSays(run.config, first);
  const gist = describeObjectChange(first) + (place ? ` (${place.file}:${place.line})` : '');
  const more = rest.length === 0 ? '' : `, with ${plural(rest.length, 'other change')} to the schema`;
  const onlyColumns = changes.every(({ kind, how }) => kind === 'column' && how !== 'changed');
  return {
    name: 'schema',
    phrase: gist + more,
    gist,
    shown: isUsedIndex(first, plans) && !isDoubtful,
    onlyColumns,
    isDoubtful,
  };
}

function dataCause(expected: Golden, actual: Golden): Cause | undefined {
  const lacksData = ({ counts, provenance }: Golden): boolean => !counts && !provenance.data;
  const hasData = ({ counts, provenance }: Golden): boolean => Boolean(counts && provenance.data);
  if (lacksData(expected) && hasData(actual)) return { name: 'data', phrase: 'the suite now has data' };
  if (hasData(expected) && lacksData(actual)) return { name: 'data', phrase: 'the suite no longer has data' };
  const [before, after] = [originOf(expected.provenance), originOf(actual.provenance)];
  const changed = (['data', 'statistics'] as const).filter((part) => dataChanged(before, after, part));
  return changed.length > 0 ? { name: 'data', phrase: `the ${changed.join(' and the ')} changed` } : undefined;
}

export type InputCauses = Readonly<Partial<Record<'query' | 'schema' | 'data' | 'settings' | 'engine', Cause>>>;

/** What differs in the provenance of two goldens, other than their rules. */
export async function inputCauses(expected: Golden, actual: Golden, run?: PlanningRun): Promise<InputCauses> {
  const [{ query, settings, engine }, after] = [expected.provenance, actual.provenance];
  const doubted = (cause?: Cause): Cause | undefined =>
    cause && { ...cause, isDoubtful: isOtherMajor(expected, actual) };
  return {
    query: differs(query, after.query) ? { name: 'query', phrase: 'the query changed' } : undefined,
    schema: await schemaCause(expected, actual, run),
    data: doubted(dataCause(expected, actual)),
    settings: doubted(
      differs(settings, after.settings) ? { name: 'settings', phrase: 'the settings changed' } : undefined,
    ),
    engine: differs(engine, after.engine)
      ? { name: 'engine version', phrase: `the engine changed from ${engine} to ${after.engine}` }
      : undefined,
  };
}
