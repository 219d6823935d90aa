import { execaSync } from 'execa';

/** Some tests run the real command in a process of its own, so it must be as new as the source. */
export default function buildCommand(): void {
  if (!process.env.PLANLOCK_DIST) execaSync('tsx', ['scripts/build.ts'], { preferLocal: true, stdio: 'inherit' });
}
