import * as v from 'valibot';
import { InputError } from '../../../src/base/errors.js';
import type { Plugin } from './plugin.js';

const name = v.pipe(v.string(), v.regex(/^[\w][\w.-]*$/, 'must be letters, digits, "_", "." and "-"'));

const rule = v.object(
  { name, description: v.string(), state: v.picklist(['required', 'default', 'opt-in']), prepare: v.function() },
  'must be made with defineRule',
);
const place = v.optional(v.string());
const placedRule = v.strictObject(
  { rule, batch: place, before: place, after: place },
  'takes rule, batch, before and after',
);

const hook = v.optional(v.function());
const nodeCheck = v.strictObject({ name, node: v.function() }, 'a check with `node` has a name and nothing else');
const builtinCheck = v.pipe(
  v.strictObject({ name, expression: hook, reference: hook, operator: hook, query: hook }),
  v.check((given) => Object.keys(given).length > 1, 'needs `node`, `expression`, `reference`, `operator` or `query`'),
);
const check = v.lazy((entry) => (v.is(v.object({ node: v.unknown() }), entry) ? nodeCheck : builtinCheck));

const pluginSchema = v.strictObject(
  {
    rules: v.optional(v.array(v.lazy((entry) => (v.is(v.object({ rule: v.unknown() }), entry) ? placedRule : rule)))),
    functions: v.optional(v.array(v.object({ signatureFor: v.function() }, 'must be made with defineFunction'))),
    checks: v.optional(v.array(check)),
    findings: v.optional(v.array(v.object({ kind: name, find: v.function() }, 'needs `kind` and `find`'))),
  },
  'a plugin exports, as its default, an object with `rules`, `functions`, `checks` or `findings`',
);

export function assertPlugin(exported: unknown, file: string): asserts exported is Plugin {
  const [issue] = v.safeParse(pluginSchema, exported).issues ?? [];
  if (!issue) return;
  const path = v.getDotPath(issue);
  throw new InputError(`${file}: ${path === null ? '' : `${path}: `}${issue.message}`);
}
