import * as v from 'valibot';

// Pieces that the schemas of the config and of a case share.

export const text = v.pipe(v.string(), v.nonEmpty('must not be empty'));
export const names = v.array(text);
export const count = v.pipe(v.number(), v.integer('must be a whole number'), v.minValue(0, 'must not be negative'));

/** An optional key, with what an editor shows for it. */
export function field<Schema extends v.GenericSchema>(
  schema: Schema,
  description: string,
): v.OptionalSchema<v.GenericSchema<v.InferInput<Schema>, v.InferOutput<Schema>>, undefined> {
  return v.optional(v.pipe(schema, v.description(description)));
}
