/** Text that a server was sent, which may hold several statements. */
export interface Sighting {
  readonly sql: string;
  readonly calls: number;
  /** Its file and line, if it is from a log. The server may then have refused it, and any word of it may be a value. */
  readonly place?: string;
  /** What a log says was bound to it, as in `$1 = 'a', $2 = NULL`. */
  readonly bound?: string;
  /** The log shows that the server did not know one of its names. */
  readonly wasRefused?: boolean;
}

export interface Sightings {
  /** They come in batches, so that no log is in memory whole. */
  readonly batches: AsyncIterable<Iterable<Sighting>> | Iterable<Iterable<Sighting>>;
  /** What the source could not show. */
  readonly notes: readonly string[];
  /** Some of the application's statements are missing from it. */
  readonly isPartial?: boolean;
}
