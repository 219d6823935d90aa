import type { Runtime } from './runtimes.js';

/** Where a suite's parts lie. Paths are absolute. */
export interface OwnFiles {
  readonly schema: readonly string[];
  readonly queries?: string;
  /** Globs under `queries`, where only some of its files hold cases. */
  readonly include?: readonly string[];
  readonly data?: string;
}

/** How CI gets at the queries of an application that has them in no file. */
export interface Orm {
  /** Where its commands run. */
  readonly folder: string;
  readonly runtime: Runtime;
  /** Brings an empty database up to date. Absent where the tests are taken to do that. */
  readonly migrate?: string;
  readonly test: string;
  readonly env?: Readonly<Record<string, string>>;
}

/** What a tool's own files say of the application that uses it. */
export interface Application extends OwnFiles {
  readonly tool: string;
  /** As people write it, if it is not PostgreSQL. */
  readonly otherDatabase?: string;
  /** Migrations that lie near `schema`, and are no part of it. */
  readonly migrations?: string;
  /** How many files and folders of queries it names. */
  readonly queryFiles?: number;
  /** The file that must be dumped from a migrated database, for a tool that keeps no schema in SQL. */
  readonly dump?: string;
  readonly orm?: Orm;
  /** DDL for what the tool's own server has before the first migration, with a name for its file. */
  readonly prelude?: { readonly name: string; readonly text: string };
  readonly notes?: readonly string[];
}

/** Takes the file by which a tool is known. Gives nothing if that is another tool's. */
export type Recognizer = (file: string, cwd: string) => Application | undefined;
