import * as v from 'valibot';
import { withDeadline } from '../../../src/base/deadline.js';
import { messageOf, PlanlockError } from '../../../src/base/errors.js';
import { LIMITS } from '../../../src/base/limits.js';
import type { StatedNode } from '../../model/engine.js';
import { tooSlow } from '../plugins/guarded-finding.js';
import type { LoadedPlugin, NodeCheck } from '../plugins/plugin.js';
import type { Fault, TreeCheck } from './tree-check.js';

const problem = v.object({ message: v.string(), column: v.optional(v.string()) });

function faultsUnder(operator: StatedNode, check: NodeCheck): Fault[] {
  const below = operator.children.flatMap((child) => faultsUnder(child, check));
  const found: unknown = check.node(operator);
  if (!found) return below;
  if (!v.is(problem, found)) throw new Error('node must return nothing, or { message, column? } with texts');
  return [...below, { operator, message: found.message, column: found.column }];
}

/** It gets a copy, so that no edit of its own reaches a golden. */
function guarded(check: NodeCheck): TreeCheck {
  return {
    name: check.name,
    faultsIn(plan) {
      try {
        return withDeadline(LIMITS.pluginRuleSeconds, () => faultsUnder(structuredClone(plan), check), tooSlow);
      } catch (error) {
        throw new PlanlockError(`integrity check ${check.name} threw: ${messageOf(error)}`);
      }
    },
  };
}

export const treeChecksIn = (plugins: readonly LoadedPlugin[]): TreeCheck[] =>
  plugins.flatMap(({ checks = [] }) => checks.flatMap((check) => ('node' in check ? guarded(check) : [])));
