import { expect, it } from 'vitest';
import { importOptional } from './optional-package.js';

it('says how to install a package that is missing', async () => {
  const name = 'planlock-absent-package';
  await expect(importOptional(name, () => import(/* @vite-ignore */ name))).rejects.toThrow(
    `which is not installed. Install it with: npm install --save-dev ${name}`,
  );
});
