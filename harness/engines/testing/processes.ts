import { execFileSync } from 'node:child_process';

interface Listed {
  readonly pid: number;
  readonly parent: number;
}

/** Without the zombies, which have ended, and without the `ps` that lists them. */
function livingProcesses(): Listed[] {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat=,comm='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state, command]) => !state!.startsWith('Z') && command !== 'ps')
    .map(([pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }));
}

/** The children of a process, their children, and so on. */
export function processesUnder(root: number, all = livingProcesses()): number[] {
  return all.filter(({ parent }) => parent === root).flatMap(({ pid }) => [pid, ...processesUnder(pid, all)]);
}

export const hasEnded = (pid: number): boolean => !livingProcesses().some((listed) => listed.pid === pid);
