import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative, sep } from 'node:path';
import { onTestFinished } from 'vitest';
import type { JsonReport } from '../report/json.js';
import { runInProcess, type CliResult, type RunOptions } from './run-in-process.js';

export type Files = Readonly<Record<string, string | Uint8Array>>;

/** A temporary folder that is deleted when the test ends. Paths are relative to it, and commands run in it. */
export class ScratchSuite {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'planlock-')));

  path(file: string): string {
    return join(this.dir, file);
  }

  write(files: Files): void {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(file)), { recursive: true });
      writeFileSync(this.path(file), content);
    }
  }

  read(file: string): string {
    return readFileSync(this.path(file), 'utf8');
  }

  edit(file: string, change: (text: string) => string): void {
    this.write({ [file]: change(this.read(file)) });
  }

  remove(file: string): void {
    rmSync(this.path(file), { recursive: true });
  }

  /** The files under a folder, relative to it and sorted. */
  list(folder: string): string[] {
    if (!existsSync(this.path(folder))) return [];
    return readdirSync(this.path(folder), { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(this.path(folder), join(entry.parentPath, entry.name)).replaceAll(sep, '/'))
      .sort();
  }

  /** The text of each file under a folder. */
  contents(folder: string): Record<string, string> {
    return Object.fromEntries(this.list(folder).map((file) => [file, this.read(join(folder, file))]));
  }

  run(...argv: string[]): Promise<CliResult> {
    return this.runWith({}, ...argv);
  }

  runWith(options: Omit<RunOptions, 'cwd'>, ...argv: string[]): Promise<CliResult> {
    return runInProcess(argv, { ...options, cwd: this.dir });
  }

  /** Runs a command with `--format json`, and gives what it printed together with its exit code. */
  async json<Printed = JsonReport>(...argv: string[]): Promise<Printed & { exitCode: number }> {
    const { exitCode, stdout, stderr } = await this.run(...argv, '--format', 'json');
    if (stdout === '') throw new Error(`planlock ${argv.join(' ')} printed no JSON: ${stderr}`);
    return { ...(JSON.parse(stdout) as Printed), exitCode };
  }
}

/** Call it inside a test. */
export function scratchSuite(files: Files = {}): ScratchSuite {
  const suite = new ScratchSuite();
  onTestFinished(() => rmSync(suite.dir, { recursive: true, force: true }));
  suite.write(files);
  return suite;
}
