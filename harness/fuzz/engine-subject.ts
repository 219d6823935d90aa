import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { InputError, PlanlockError } from '../../src/base/errors.js';
import type { Catalog } from '../../src/catalog/catalog.js';
import { closingOnFailure } from '../engines/common/supervised.js';
import { openEngine } from '../engines/descriptors.js';
import type { Engine, RuleInfo } from '../model/engine.js';
import { closeOnSignal } from '../model/signals.js';
import type { Config } from '../suite/config.js';
import { schemaSays, speaksAsEvaluator } from '../verify/reference.js';
import { BuiltinExaminer, type Optimizer } from './builtin-subject.js';
import { EngineExaminer } from './engine-examiner.js';
import { respelled } from './respell.js';
import type { Examiner, Subject } from './subject.js';
import type { World } from './world.js';
import { writePlainSchema, writeRows } from './write-world.js';

/** Generated rows honour types and keys, and nothing else that a schema can ask of them. */
const mayRefuseRows = (config: Config, { tables }: Catalog): boolean =>
  [...tables.values()].some(({ columns }) => columns.some(({ type }) => type.kind === 'opaque')) ||
  schemaSays(config, ['check', 'copy', 'insert', 'trigger', 'generated', 'exclude', 'domain']);

/** Any engine that returns rows. It is started on each set of generated rows, as it would be on the suite's `data`. */
export class EngineSubject implements Subject {
  readonly loadsRows = true;
  readonly catalog: Catalog;
  readonly hasPlainSchema: boolean;
  rules: readonly RuleInfo[] = [];
  lastRefusal: string | undefined;
  private readonly folder = mkdtempSync(join(tmpdir(), 'planlock-fuzz-'));
  private running: { readonly engine: Engine; readonly data: World['data'] } | undefined;

  readonly close = closeOnSignal(async () => {
    await this.running?.engine.close();
    rmSync(this.folder, { recursive: true, force: true });
  });

  private constructor(
    private readonly config: Config,
    private readonly evaluator: Optimizer,
    private readonly watched: readonly string[],
  ) {
    this.catalog = evaluator.catalog;
    this.hasPlainSchema = mayRefuseRows(config, this.catalog);
  }

  static async open(config: Config, evaluator: Optimizer, watched: readonly string[]): Promise<EngineSubject> {
    const subject = new EngineSubject(config, evaluator, watched);
    return closingOnFailure(subject, async () => {
      subject.rules = (await subject.engineOn({ relations: [], data: new Map() })).rules;
      if (speaksAsEvaluator(config) || subject.rules.some(({ state }) => state !== 'required')) return subject;
      throw new InputError(
        'the engine has no rule to switch and a dialect of its own, so its rows have nothing to be compared with.',
      );
    });
  }

  async examinerOf(world: World): Promise<Examiner> {
    return new EngineExaminer({
      engine: await this.engineOn(world),
      evaluator: new BuiltinExaminer(this.evaluator, world),
      watched: this.watched,
      spell: (sql) => (world.parser ? sql : respelled(sql, this.config.dialect)),
      refused: (reason) => (this.lastRefusal = reason),
    });
  }

  private async engineOn(world: World): Promise<Engine> {
    if (this.running?.data === world.data) return this.running.engine;
    await this.running?.engine.close();
    this.running = undefined;
    const { config, catalog, folder } = this;
    const data = join(folder, 'data');
    writeRows(data, world, catalog);
    try {
      const engine = await openEngine({
        ...config,
        engine: 'counts' in config.engine ? { ...config.engine, counts: false } : config.engine,
        schema: this.hasPlainSchema
          ? [writePlainSchema(join(folder, 'schema.sql'), catalog, config.dialect)]
          : config.schema,
        data,
        // Rows that are used once would crowd the suite's own out of the cache.
        cache: config.cache === false ? false : join(folder, 'cache'),
        // So an engine on the user's own database refuses to start, and never gets a generated query.
        states: (path) => path[0] === 'data' || config.states(path),
      });
      this.running = { engine, data: world.data };
      return engine;
    } catch (error) {
      if (!(error instanceof PlanlockError)) throw error;
      throw new InputError(
        `fuzz gives the engine rows of its own as "data", and the engine did not start on them: ${error.message}`,
      );
    }
  }
}
