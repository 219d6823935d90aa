import type { Overload } from '../../../src/catalog/registry.js';
import type { IntegrityCheck } from '../../../src/integrity/check.js';
import type { Rule } from '../../../src/optimizer/rule.js';
import type { FindingRule } from '../../analysis/finding-rule.js';
import type { StatedNode } from '../../model/engine.js';
import type { TreeProblem } from '../integrity/tree-check.js';

/** A rule and its place: at the end of a batch, or next to another rule. Give one of the three. */
export interface PlacedRule {
  readonly rule: Rule;
  readonly batch?: string;
  readonly before?: string;
  readonly after?: string;
}

/** An integrity check that reads the neutral tree, and so runs on every engine. */
export interface NodeCheck {
  readonly name: string;
  node(node: StatedNode): TreeProblem | undefined;
}

/** The default export of a module that `plugins` names. */
export interface Plugin {
  /** A rule without a place runs right after constant folding, and until the plan settles. */
  readonly rules?: readonly (Rule | PlacedRule)[];
  readonly functions?: readonly Overload[];
  readonly checks?: readonly (IntegrityCheck | NodeCheck)[];
  readonly findings?: readonly FindingRule[];
}

export interface LoadedPlugin extends Plugin {
  /** As messages name it. */
  readonly file: string;
}

/** Only gives the plugin its type. */
export const definePlugin = (plugin: Plugin): Plugin => plugin;
