import type { Operator } from '../../analysis/operator.js';
import { heightOf, type Height } from '../../analysis/sources.js';
import type { Change } from './change.js';

/** The limit that lets the least work happen before it, and the one that lets the most. */
function limitsIn(root: Operator): { lowest?: Height; highest?: Height } {
  const heights = root.all('limit').map(heightOf);
  heights.sort((a, b) => a.level - b.level);
  return { lowest: heights[0], highest: heights.at(-1) };
}

/** A limit that is pushed down leaves a copy behind, so the highest one must stand where it stood. */
export function limitChanges(before: Operator, after: Operator): Change[] {
  const [was, is] = [limitsIn(before), limitsIn(after)];
  if (!was.lowest || !is.lowest || was.highest?.level !== is.highest?.level) return [];
  const [old, now] = [before.all('limit').length, after.all('limit').length];
  if (is.lowest.level > was.lowest.level && now < old) {
    return [
      {
        subject: 'limit place',
        direction: 'worse',
        text: `limit no longer applies below the ${is.lowest.above?.kind}`,
      },
    ];
  }
  if (is.lowest.level < was.lowest.level && now > old) {
    return [
      { subject: 'limit place', direction: 'better', text: `limit now applies below the ${was.lowest.above?.kind}` },
    ];
  }
  return [];
}
