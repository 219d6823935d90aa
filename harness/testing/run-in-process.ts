import { Readable, Writable } from 'node:stream';
import { runCli } from '../cli/run-cli.js';

export interface CliResult {
  readonly exitCode: number;
  readonly stdout: string;
  readonly stderr: string;
}

export interface RunOptions {
  readonly cwd: string;
  /** Added to this process's environment, from which the colour settings are dropped. */
  readonly env?: Readonly<Record<string, string>>;
  readonly stdin?: Readable;
  /** Whether the three streams claim to be a terminal. */
  readonly terminal?: boolean;
}

export const testEnv = (env: RunOptions['env'] = {}): NodeJS.ProcessEnv => ({
  ...process.env,
  NO_COLOR: undefined,
  FORCE_COLOR: undefined,
  TERM: 'xterm',
  ...env,
});

class Capture extends Writable {
  text = '';

  constructor(readonly isTTY: boolean) {
    super({ decodeStrings: false });
  }

  override _write(chunk: unknown, _encoding: string, done: () => void): void {
    this.text += String(chunk);
    done();
  }
}

export async function runInProcess(argv: readonly string[], options: RunOptions): Promise<CliResult> {
  const isTTY = options.terminal ?? false;
  const stdin = Object.assign(options.stdin ?? Readable.from([]), { isTTY });
  const stdout = new Capture(isTTY);
  const stderr = new Capture(isTTY);
  const exitCode = await runCli(argv, { cwd: options.cwd, env: testEnv(options.env), stdin, stdout, stderr });
  return { exitCode, stdout: stdout.text, stderr: stderr.text };
}
