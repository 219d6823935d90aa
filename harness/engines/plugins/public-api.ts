// The package's public names. Each one is a promise, so add one only for a need that users have.

export { definePlugin, type NodeCheck, type PlacedRule, type Plugin } from './plugin.js';
export { defineFunction } from '../../../src/catalog/define-function.js';
export type { IntegrityCheck } from '../../../src/integrity/check.js';
export type { StatedNode } from '../../model/engine.js';

export { defineFinding, type FindingRule, type Harm } from '../../analysis/finding-rule.js';
export { limitOf, type Limit } from '../../analysis/flow.js';
export { joinOf, type Join } from '../../analysis/joins.js';
export type { Operator } from '../../analysis/operator.js';
export type { PlanAnalysis } from '../../analysis/plan-analysis.js';
export { scanOf, type Scan } from '../../analysis/scans.js';

export * from '../../../src/rules/api.js';

export { PlanlockError } from '../../../src/base/errors.js';
export * from '../../../src/builder/index.js';
export { exportSubstrait } from '../../../src/substrait/export.js';
export { importSubstrait } from '../../../src/substrait/import.js';
