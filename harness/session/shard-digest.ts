import { readFileSync } from 'node:fs';
import type { Report } from '../model/report.js';
import { digestOf } from '../suite/digest.js';
import { entryAt, filesUnder } from '../suite/files.js';
import { modulesOf } from './plugin-modules.js';
import { idsIn } from './selection.js';
import type { Session } from './session.js';
import type { Task } from './task.js';

/** A checkout may change line ends. */
const digestOfFile = (path: string): string => digestOf(readFileSync(path, 'latin1').replaceAll('\r', ''));

const filesIn = (folder: string | undefined): string[] =>
  folder !== undefined && entryAt(folder) === 'folder' ? filesUnder(folder).sort() : [];

function selectionOf({ selection, variants, options }: Session, { noEval, failOn }: Partial<Task>): unknown {
  const texts = [...new Set(selection.cases.map(({ span }) => span.source.text))].map(digestOf);
  const rules = variants.map(({ name, rules: names }) => [name, [...names].sort()]);
  return [idsIn(selection), texts, rules, options.enable?.toSorted(), options.disable?.toSorted(), noEval, failOn];
}

/** What all shards of a run have in common. It holds no path and no server's address, as their machines may differ. */
const PARTS: Readonly<Record<string, (session: Session, task: Partial<Task>) => unknown>> = {
  'the cases, variants or flags': selectionOf,
  'the config': ({ config }) => [config.spanAt([]).source.text, config.policies, config.estimates],
  'the schema': ({ config }) => config.schema.map(digestOfFile),
  'the data or statistics': ({ config: { data, engine } }) =>
    [...filesIn(data), ...('statistics' in engine && engine.statistics ? [engine.statistics] : [])]
      .filter((path) => entryAt(path))
      .map(digestOfFile),
  'the plugins': ({ config }) => [...modulesOf(config.plugins)].map(digestOfFile),
  // The shards of an update each change them.
  'the goldens': ({ goldens }, { command }) =>
    command === 'check' &&
    goldens.list().map((key) => [key, digestOf(goldens.readText(key)?.replaceAll('\r', '') ?? '')]),
};

/** Which shard a report is, with a digest of each part that all shards must agree on. */
export function shardTag(session: Session, task: Partial<Task> = {}): Pick<Report, 'shard'> {
  const { shard } = session.options;
  if (!shard) return {};
  const digests = Object.values(PARTS).map((read) => digestOf(JSON.stringify(read(session, task))));
  return { shard: { ...shard, suite: digests.join('.') } };
}

/** For each part, in words, how to read its digest from a shard's tag. */
export const SHARD_PARTS: Readonly<Record<string, (report: Report) => string>> = Object.fromEntries(
  Object.keys(PARTS).map((part, index) => [
    part,
    ({ shard }: Report) => `digest ${shard?.suite.split('.')[index] ?? 'none'}`,
  ]),
);
