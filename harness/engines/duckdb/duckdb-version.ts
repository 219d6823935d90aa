import { EngineError } from '../../model/engine.js';

export const DUCKDB_PACKAGE = '@duckdb/node-api';

/** What differs between the versions of DuckDB. */
export interface Release {
  readonly version: string;
  /**
   * `json_serialize_plan` trips over the stale column types that some optimizers leave. These statements switch a
   * self-check of DuckDB's on and off for one connection, which refreshes the types.
   */
  readonly selfCheck: readonly [on: string, off: string];
  /** The settings that must stay open to change: for the self-check, or for DuckDB's own use in a PIVOT. */
  readonly openSettings: readonly string[];
  /** Holds for a generated column, in a join of `duckdb_columns()` and `duckdb_tables()`. */
  readonly isGenerated: string;
}

const RELEASE_2: Omit<Release, 'version'> = {
  selfCheck: ['set session debug_verify_column_bindings = true', 'set session debug_verify_column_bindings = false'],
  openSettings: ['debug_verify_column_bindings'],
  isGenerated: 'is_generated',
};

const RELEASE_1_5: Omit<Release, 'version'> = {
  selfCheck: ['pragma verify_serializer', 'pragma disable_verify_serializer'],
  openSettings: ['current_transaction_invalidation_policy'],
  // Only the table's definition tells.
  isGenerated: String.raw`(column_default is not null and regexp_matches(sql, concat(
    '(\(|, )"?', regexp_escape(replace(column_name, '"', '""')), '"? ([^,()]|\([^()]*\))*GENERATED ALWAYS AS\(')))`,
};

/** The peer range cannot do this, since every release of the package is a prerelease, and it holds for all engines. */
export function releaseOf(label: string): Release {
  const version = label.replace(/^v/, '');
  const [major = 0, minor = 0] = version.split('.').map((part) => Number.parseInt(part));
  if (major >= 2) return { version, ...RELEASE_2 };
  if (major === 1 && minor >= 5) return { version, ...RELEASE_1_5 };
  throw new EngineError(
    `this engine needs DuckDB 1.5 or later, and ${DUCKDB_PACKAGE} has ${version}. ` +
      `Upgrade it with: npm install --save-dev ${DUCKDB_PACKAGE}@latest`,
  );
}
