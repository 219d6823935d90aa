import { expect, it } from 'vitest';
import { misjudged, severityCasesIn } from './testing/severity-cases.js';

it.each(severityCasesIn(new URL('./testing/severity-cases.yaml', import.meta.url)))('%s', async (_, pair) => {
  expect(await misjudged(pair)).toBeUndefined();
});
