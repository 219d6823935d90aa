import { toJsonSchema } from '@valibot/to-json-schema';
import * as v from 'valibot';
import { caseSchema } from '../harness/suite/cases/case-schema.js';
import { configSchema } from '../harness/suite/config-schema.js';
import { field } from '../harness/suite/yaml/fields.js';
import { planSchema, sharedSchema } from '../src/builder/yaml/plan-schema.js';

function titled(title: string, schema: v.GenericSchema, definitions?: Record<string, v.GenericSchema>): object {
  return { title, ...toJsonSchema(schema, { typeMode: 'input', definitions }) };
}

/** The contents of schemas/, by file name. */
export function jsonSchemas(): Record<string, object> {
  const oneCase = v.strictObject({
    ...caseSchema.entries,
    plan: field(planSchema, v.getDescription(caseSchema.entries.plan.wrapped) ?? ''),
    shared: field(sharedSchema, v.getDescription(caseSchema.entries.shared.wrapped) ?? ''),
  });
  return {
    'config.schema.json': titled('planlock.yaml', configSchema),
    'case.schema.json': titled('planlock cases', v.union([oneCase, v.array(oneCase)]), { case: oneCase }),
  };
}
