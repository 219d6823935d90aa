/** A folder that the config names as a schema. Paths are absolute. */
export interface MigrationFolder {
  readonly path: string;
  /** Its SQL files, at any depth. */
  readonly files: readonly string[];
  readonly cwd: string;
}

export interface Migrations {
  /** In the order in which they apply. */
  readonly files: readonly string[];
  /** Files that look like migrations, and that the tool passes over. */
  readonly strays?: { readonly files: readonly string[]; readonly why: string };
  /** The tool's own files that say so. */
  readonly toolFiles?: readonly string[];
  /** The values of `${name}`, for a tool that fills those in. */
  readonly placeholders?: Readonly<Record<string, string>>;
}

/** Gives nothing for a folder that is not this tool's. */
export type MigrationTool = (folder: MigrationFolder) => Migrations | undefined;
