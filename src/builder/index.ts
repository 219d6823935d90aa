export { reference, type DataFrame } from './data-frame.js';
export { openSchema, type Schema } from './open-schema.js';
export { sql, type Sql } from './sql-text.js';
export { toYamlCase } from './yaml/write-plan.js';
