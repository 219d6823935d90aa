// Ends a program, all that it started and its scratch folder as soon as this process's input closes.
// The system closes that input however planlock ends, so nothing outlives a run even after SIGKILL. See program.ts.
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import process from 'node:process';

const [pid, scratch] = process.argv.slice(2);

function endProgram() {
  try {
    if (process.platform === 'win32') spawnSync('taskkill', ['/pid', pid, '/t', '/f']);
    else process.kill(-Number(pid), 'SIGKILL');
  } catch {
    // Nothing of it is left.
  }
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

process.stdin.on('close', endProgram).resume();
