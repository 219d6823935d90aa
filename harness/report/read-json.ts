import * as v from 'valibot';
import { InputError } from '../../src/base/errors.js';
import type { Source } from '../../src/base/source.js';
import { parseGolden, parseTree } from '../golden/parse-golden.js';
import { WORK_KEYS } from '../golden/print-golden.js';
import { SEVERITIES } from '../model/drift.js';
import { FAIL_ON } from '../model/finding.js';
import { STATUSES, type CaseResult, type Report } from '../model/report.js';
import { unpackHistory } from './history.js';
import { REPORT_FORMAT, REPORT_VERSION } from './json.js';

const text = v.string();
const texts = v.array(text);
const ordinal = v.pipe(v.number(), v.integer(), v.minValue(1));
// Not `v.record`, which drops keys such as "constructor", and these are users' names.
const tally = v.custom<Record<string, number>>(
  (value) => typeof value === 'object' && value !== null && Object.values(value).every(Number.isFinite),
);
const tree = v.pipe(
  texts,
  v.transform((lines) => parseTree(lines)),
);
const golden = v.pipe(
  text,
  v.transform((printed) => parseGolden(printed)),
);

const driftSchema = v.object({
  severity: v.picklist(SEVERITIES),
  reason: text,
  changes: texts,
  causes: texts,
  explanation: text,
  signature: text,
  pattern: text,
  magnitude: v.number(),
  inconclusive: v.optional(v.boolean()),
});

const findingSchema = v.object({
  kind: text,
  table: v.optional(text),
  message: text,
  fix: v.optional(text),
  work: v.optional(v.object({ before: v.number(), after: v.number() })),
  hint: v.optional(text),
});

const integritySchema = v.object({
  check: text,
  message: text,
  rule: v.optional(text),
  batch: v.optional(text),
  operator: text,
  column: v.optional(text),
  isFinal: v.optional(v.boolean()),
  before: v.optional(tree),
  after: tree,
});

const caseSchema = v.object({
  id: text,
  variant: text,
  status: v.picklist(STATUSES),
  message: v.optional(text),
  position: v.optional(v.object({ file: text, line: v.number(), column: v.number() })),
  warnings: v.optional(texts),
  calls: v.optional(v.number()),
  fired: v.optional(tally),
  evaluations: v.optional(tally),
  work: v.optional(
    v.object({
      ...v.entriesFromList(WORK_KEYS, v.optional(v.number())),
      rowsScanned: v.number(),
      rowsProduced: v.number(),
    }),
  ),
  operatorRows: v.optional(tally),
  drift: v.optional(driftSchema),
  findings: v.optional(v.array(findingSchema)),
  tolerated: v.optional(v.boolean()),
  integrity: v.optional(integritySchema),
  expected: v.optional(golden),
  actual: v.optional(golden),
  columns: v.optional(texts),
  rows: v.optional(v.array(v.array(v.nullable(text)))),
  history: v.optional(v.pipe(text, v.transform(unpackHistory))),
});

const shardSchema = v.pipe(
  v.object({ index: ordinal, count: v.pipe(ordinal, v.maxValue(999_999)), suite: text }),
  v.check(({ index, count }) => index <= count, 'the index is past the count'),
);

const reportSchema = v.object({
  command: v.picklist(['check', 'update', 'run', 'verify', 'impact', 'diff']),
  engine: v.object({ name: text, version: text }),
  exitCode: v.picklist([0, 1, 2]),
  failOn: v.optional(v.picklist(FAIL_ON)),
  cases: v.array(caseSchema),
  orphans: texts,
  pruned: v.optional(texts),
  notes: texts,
  accept: v.optional(texts),
  patterns: v.optional(texts),
  shard: v.optional(shardSchema),
});

const headerSchema = v.object({ format: v.literal(REPORT_FORMAT), version: ordinal });

function toResult(json: v.InferOutput<typeof caseSchema>): CaseResult {
  const { evaluations = {}, work, operatorRows, findings = [], history, ...rest } = json;
  return {
    ...rest,
    ...history,
    ...(findings.length > 0 && { findings }),
    ...(work && { counts: { evaluations, work, ...(operatorRows && { operatorRows }) } }),
  };
}

function parseReport(json: unknown): Report {
  if (!v.is(headerSchema, json)) throw new InputError('it is not a report. Write one with "check --format json"');
  if (json.version > REPORT_VERSION) throw new InputError(`it has format version ${json.version}. Upgrade planlock`);
  const parsed = v.safeParse(reportSchema, json, { abortEarly: true });
  if (!parsed.success) throw new InputError(`${v.getDotPath(parsed.issues[0])}: ${parsed.issues[0].message}`);
  return { ...parsed.output, cases: parsed.output.cases.map(toResult) };
}

/** The inverse of `renderJson`. Drift comes back without its group, which depends on the other shards. */
export function readJsonReport(source: Source): Report {
  try {
    return parseReport(JSON.parse(source.text));
  } catch (error) {
    if (error instanceof SyntaxError)
      throw new InputError(`cannot merge ${source.path}: it is not JSON, or is cut short.`);
    if (error instanceof InputError) throw new InputError(`cannot merge ${source.path}: ${error.message}.`);
    throw error;
  }
}
