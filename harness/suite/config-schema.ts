import * as v from 'valibot';
import { FAIL_ON } from '../model/finding.js';
import { engineSchema } from './engine-settings.js';
import { policiesSchema } from './policy-schema.js';
import { count, field, names, text } from './yaml/fields.js';

const variantName = v.pipe(
  v.string(),
  v.regex(/^[a-z0-9][a-z0-9_-]{0,39}$/, 'goes into file names, so it must be up to 40 of a-z, 0-9, "-" and "_"'),
  v.notValue('none', 'always exists, and cannot be redefined'),
);

const variant = v.nullable(
  v.strictObject({
    enable: field(names, 'Rules that this variant switches on.'),
    disable: field(names, 'Rules that this variant switches off.'),
  }),
);

const variants = v.pipe(v.record(variantName, variant), v.minEntries(1, 'must name at least one variant'));

const acceptedFault = v.strictObject({
  check: v.pipe(v.string(), v.description('The name of the integrity check.')),
  rule: field(v.string(), 'The rule that makes the fault. Leave it out for a fault that no rule makes.'),
  cases: field(names, 'Ids or globs. The default is every case.'),
  columns: field(names, 'The default is every column.'),
});

const validation = v.strictObject({
  enabled: field(v.boolean(), 'Check the plan after every rule that changes it. The default is true.'),
  nullability: field(v.boolean(), 'Also check what each reference claims about NULL. The default is true.'),
  accept: field(v.array(acceptedFault), 'Known faults of another optimizer, which do not fail.'),
});

const estimates = v.strictObject({
  tolerance: field(
    v.pipe(v.number(), v.minValue(0, 'must not be negative')),
    'How far an estimate may move before that is drift, as a share of the stored one. The default is 0.2.',
  ),
});

const positive = v.gtValue<number, 0, string>(0, 'must be more than 0');

const limits = v.strictObject({
  work: field(v.pipe(count, positive), 'The most work that the built-in evaluator does for a case.'),
  timeout: field(
    v.pipe(v.number(), positive, v.maxValue(86_400, 'is in seconds, and must be at most 86400')),
    'The seconds that another engine gets for a case. The default is 60.',
  ),
});

const encoding = v.pipe(
  text,
  v.rawTransform(({ dataset, addIssue, NEVER }) => {
    try {
      return new TextDecoder(dataset.value).encoding;
    } catch {
      addIssue({ message: 'must name an encoding, such as windows-1250 or shift_jis' });
      return NEVER;
    }
  }),
);

export const configSchema = v.strictObject({
  engine: v.optional(engineSchema),
  'fail-on': field(v.picklist(FAIL_ON), 'What fails "check". The default is all drift.'),
  dialect: field(v.picklist(['postgres', 'spark', 'mysql']), 'The SQL of the queries. The default is postgres.'),
  schema: field(v.union([text, names]), 'DDL: a file, a folder of migrations, or a list of either.'),
  placeholders: field(
    v.record(v.string(), v.union([v.string(), v.number(), v.boolean()])),
    "Values for the placeholders in Flyway's migrations, where its own settings give none.",
  ),
  data: field(text, 'A folder of <table>.csv, .tsv, .csv.gz or .parquet. Without it, only plans are checked.'),
  queries: field(text, 'The folder of cases: *.sql, *.yaml, *.yml and Substrait plans. The default is queries.'),
  include: field(names, 'Globs under "queries". If there are any, only the files that match hold cases.'),
  exclude: field(names, 'Ids, globs or paths under "queries" that are not cases.'),
  golden: field(text, 'The folder of goldens. The default is golden.'),
  encoding: field(encoding, 'The encoding of the input files that are not Unicode, such as windows-1250.'),
  review: field(names, 'The rules switched between the variants "on" and "off".'),
  variants: field(variants, 'Variants of your own, in place of "on" and "off".'),
  validation: field(validation, 'Integrity checks after each rule.'),
  plugins: field(names, 'Modules (.ts or .js) with your own rules, functions, checks and findings.'),
  policies: v.optional(policiesSchema),
  estimates: field(estimates, 'How cost and row estimates are compared.'),
  limits: field(limits, 'When a case is stopped.'),
});

export type WrittenConfig = v.InferOutput<typeof configSchema>;
