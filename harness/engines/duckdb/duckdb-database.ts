import { existsSync } from 'node:fs';
import { chmod, constants, copyFile, mkdtemp, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { EvaluationError, InputError, LimitError, messageOf, PlanlockError } from '../../../src/base/errors.js';
import { spanIn, type Snippet } from '../../../src/base/source.js';
import { EngineError } from '../../model/engine.js';
import { importOptional } from '../common/optional-package.js';
import type { Stoppable } from '../common/supervised.js';
import type { NestedText } from '../common/table-rows.js';
import { quoteText } from '../common/quote.js';
import { DuckdbProcess, LESS_MEMORY, type Lane } from './duckdb-process.js';
import { DUCKDB_PACKAGE, releaseOf, type Release } from './duckdb-version.js';

const INSTANCE_OPTIONS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  // With more, the order of rows and the work done under a LIMIT vary.
  threads: '1',
};

/** After one of these the instance refuses every statement. */
const FATAL_TYPES = new Set(['INTERNAL', 'FATAL']);
const LARGEST_COPY_GB = 4;
const OUT_OF_MEMORY = 'Out of Memory';

interface ErrorFields {
  readonly exception_type?: string;
  readonly exception_message: string;
  /** Counts bytes from 0. */
  readonly position?: string;
}

function fieldsOf(error: unknown): ErrorFields {
  const text = messageOf(error);
  try {
    return JSON.parse(text.slice(text.indexOf('{"'))) as ErrorFields;
  } catch {
    return { exception_message: text };
  }
}

function messageFor({ exception_type: type, exception_message: text }: ErrorFields): string {
  const message = text.trim().replace(/\s*\n\s*/g, ' ');
  // DuckDB's own advice is to run SET, which a case cannot.
  if (type === OUT_OF_MEMORY)
    return `DuckDB ran out of memory: ${message.replace(/\.? Possible solutions:.*/, '')}. ${LESS_MEMORY}.`;
  return message;
}

/** DuckDB refused a statement. */
export class DuckdbError extends PlanlockError {
  constructor(private readonly fields: ErrorFields) {
    super(messageFor(fields));
  }

  get fatal(): boolean {
    return FATAL_TYPES.has(this.fields.exception_type ?? '');
  }

  /** The error as a fault of the user's statement, which was sent after `prefix`. */
  locatedIn(statement: Snippet, prefix = '', running = false): PlanlockError {
    const bytes = Math.max(0, Number(this.fields.position ?? 0) - prefix.length);
    const span = spanIn(statement, Buffer.from(statement.text).subarray(0, bytes).toString().length);
    if (this.fatal) return new EngineError(`DuckDB failed: ${this.message}`, span);
    if (this.fields.exception_type === OUT_OF_MEMORY) return new EngineError(this.message, span);
    return running ? new EvaluationError(this.message, span) : new InputError(this.message, span);
  }
}

/** One statement of a case's, between two scripts of ours. The second runs even if the statement fails. */
interface Guarded {
  readonly before: string;
  readonly sql: string;
  readonly after: string;
  readonly mostValues: number;
}

export interface TextTable {
  readonly columns: readonly string[];
  readonly types: readonly string[];
  readonly rowCount: number;
  /** Absent when they hold more than `mostValues`. */
  readonly rows?: readonly (readonly NestedText[])[];
}

/** The copy keeps the file's name, which is also the database's. */
async function copyInto(folder: string, file: string): Promise<string> {
  if ((await stat(file)).size > LARGEST_COPY_GB * 2 ** 30) {
    throw new LimitError(
      `a write is planned on a copy of the database, and the limit for that is ${LARGEST_COPY_GB} GB`,
    );
  }
  const copy = join(await mkdtemp(join(folder, 'copy-')), basename(file));
  for (const ending of existsSync(`${file}.wal`) ? ['', '.wal'] : ['']) {
    await copyFile(file + ending, copy + ending, constants.COPYFILE_FICLONE);
    await chmod(copy + ending, 0o600);
  }
  return copy;
}

/** An instance of our own, since `disabled_optimizers` holds for all of its connections. */
export class DuckdbDatabase implements Stoppable {
  /** The declared function that each counter stands for. */
  readonly counters = new Map<string, string>();
  /** Whether the second connection is set up as the first is, and so gives the same plans. */
  hasTwin = true;
  private invalidated = false;
  private disabled: string | undefined;

  private constructor(
    private readonly process: DuckdbProcess,
    readonly release: Release,
    readonly access: 'read' | 'copy',
  ) {}

  /** A file is opened read-only, or else a copy of it is opened. Without a file, the database is in memory. */
  static async open(file: string | undefined, access: 'read' | 'copy' = 'read'): Promise<DuckdbDatabase> {
    const process = new DuckdbProcess();
    try {
      const version = await importOptional(DUCKDB_PACKAGE, () =>
        process.request<string>('load', { name: DUCKDB_PACKAGE }),
      );
      const database = new DuckdbDatabase(process, releaseOf(version), access);
      const path = file !== undefined && access === 'copy' ? await copyInto(process.scratch, file) : file;
      const mode = file !== undefined && access === 'read' ? 'READ_ONLY' : 'READ_WRITE';
      const options = { ...INSTANCE_OPTIONS, access_mode: mode, temp_directory: process.scratch };
      await process.request('open', { file: path ?? ':memory:', options }).catch((error: unknown) => {
        throw new EngineError(`cannot open the DuckDB database: ${fieldsOf(error).exception_message}`);
      });
      await database.runOnEach('set errors_as_json = true');
      return database;
    } catch (error) {
      await process.stop();
      throw error;
    }
  }

  get alive(): boolean {
    return this.process.alive && !this.invalidated;
  }

  /** The path of a copy that goes when the process ends. */
  copyOf(file: string): Promise<string> {
    return copyInto(this.process.scratch, file);
  }

  /** Runs a script: one statement can stand for several, as a PIVOT does. Not for the text of a case. */
  run(sql: string): Promise<void> {
    return this.request('run', { sql });
  }

  /** For what holds for one connection only. */
  async runOnEach(sql: string): Promise<void> {
    await this.run(sql);
    if (this.hasTwin) await this.request('run', { sql }, 'second');
  }

  /** It holds for both connections, so neither may be at work. */
  async disableOptimizers(names: readonly string[]): Promise<void> {
    if (this.disabled !== names.join()) await this.run(`set disabled_optimizers = ${quoteText(names.join())}`);
    this.disabled = names.join();
  }

  /** For a statement of our own, whose columns are those of `Row`. */
  select<Row>(sql: string): Promise<Row[]> {
    return this.request('select', { sql });
  }

  query(statement: Guarded, lane: Lane = 'main'): Promise<TextTable> {
    return this.request('query', statement, this.hasTwin ? lane : 'main');
  }

  /** Appends to a temporary table whose columns are all text. */
  append(table: string, rows: readonly (readonly string[])[]): Promise<void> {
    return this.request('append', { table, rows });
  }

  /** Gives the name of a new function, which returns its argument and counts that as a call of `counts`. */
  async addCounter(counts: string, type: string, volatile: boolean): Promise<string> {
    let name = `counted_${counts.replace(/\W/g, '_')}`;
    while (this.counters.has(name)) name += '_';
    await this.request('addCounter', { name, counts, type, volatile });
    this.counters.set(name, counts);
    return name;
  }

  /** The calls since it was last asked, by function. */
  async takeCalls(): Promise<Record<string, number>> {
    if (this.counters.size === 0) return {};
    return Object.fromEntries((await this.request<[string, number][]>('takeCalls', {})).sort());
  }

  stop(): Promise<void> {
    return this.process.stop();
  }

  private async request<Result>(kind: string, fields: object, lane?: Lane): Promise<Result> {
    try {
      return await this.process.request<Result>(kind, fields, lane);
    } catch (thrown) {
      if (thrown instanceof EngineError) throw thrown;
      const error = new DuckdbError(fieldsOf(thrown));
      this.invalidated ||= error.fatal;
      throw error;
    }
  }
}
