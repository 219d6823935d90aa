/** What an engine that has indexes offers for advice. */
export interface Advisor {
  readonly canTry: boolean;
}
