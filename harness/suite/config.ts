import type { DocumentPath, Span } from '../../src/base/source.js';
import type { Dialect } from '../../src/catalog/catalog.js';
import type { Policies } from '../model/case.js';
import type { FailOn } from '../model/finding.js';
import type { EngineSettings } from './engine-settings.js';
import type { ReadSettings } from './read-source.js';

export interface RuleSwitches {
  readonly enable: readonly string[];
  readonly disable: readonly string[];
}

/** A fault that an optimizer is known to have. It covers every case and column, unless it lists some. */
export interface AcceptedFault {
  readonly check: string;
  readonly rule?: string;
  readonly cases?: readonly string[];
  readonly columns?: readonly string[];
}

/** How far an estimate may move unremarked, as a share of the stored one. */
export const DEFAULT_TOLERANCE = 0.2;

/** planlock.yaml with its defaults filled in and its paths absolute. */
export interface Config extends ReadSettings {
  readonly file: string;
  readonly cwd: string;
  readonly warn?: (message: string) => void;
  readonly engine: EngineSettings;
  readonly failOn?: FailOn;
  readonly dialect: Dialect;
  /** Files in the order in which they apply. */
  readonly schema: readonly string[];
  /** The folders in which some of them were found. */
  readonly migrationFolders: readonly string[];
  /** The files of migration tools that were read, such as Sqitch's plan. */
  readonly toolFiles?: readonly string[];
  readonly data?: string;
  readonly queries: string;
  /** Globs under `queries`. Absent means all its files. */
  readonly include?: readonly string[];
  /** Ids, globs and paths under `queries` that are no cases. */
  readonly exclude: readonly string[];
  readonly golden: string;
  /** Absent means the engine's default. */
  readonly review?: readonly string[];
  /** Replaces `on` and `off`. Each switches rules from their default state. */
  readonly variants?: Readonly<Record<string, RuleSwitches>>;
  readonly validation: {
    readonly enabled: boolean;
    readonly nullability: boolean;
    readonly accept?: readonly AcceptedFault[];
  };
  readonly plugins: readonly string[];
  readonly policies?: Policies;
  /** How far an estimate may move before that is drift, as a share of the stored one. */
  readonly estimates: { readonly tolerance: number };
  /** `work` bounds the built-in evaluator; `timeout` is the seconds that another engine gets for a case. */
  readonly limits: { readonly work: number; readonly timeout: number };
  /** From PLANLOCK_CACHE: a folder, or false for no cache. Absent means the user's cache folder. */
  readonly cache?: string | false;
  /** Whether the user gave the value for this engine, as against its being a default. */
  states(path: DocumentPath): boolean;
  /** Where a value is written, for an error that only an open engine can find. */
  spanAt(path: DocumentPath): Span;
}
