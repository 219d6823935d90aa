/** Names a column, a variable or a shared subplan. Each is defined once in a query, and none is ever printed. */
export type Id = number;

export class IdSource {
  constructor(private last: Id = 0) {}

  next(): Id {
    return ++this.last;
  }
}
