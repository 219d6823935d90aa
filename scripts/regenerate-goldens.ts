// Rewrites our own goldens from the source as it stands, and deletes those that no case owns. Arguments go to `update`.
import { resolve } from 'node:path';
import { execa } from 'execa';

const run = execa({ cwd: resolve(import.meta.dirname, '..'), preferLocal: true, stdio: 'inherit', reject: false });
const { exitCode } = await run`tsx harness/cli/main.ts update --prune ${process.argv.slice(2)}`;
await run`git status --short -- golden`;
process.exitCode = exitCode ?? 2;
