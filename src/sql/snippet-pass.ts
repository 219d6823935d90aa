import { InputError, LimitError } from '../base/errors.js';
import { LIMITS } from '../base/limits.js';
import { spanIn, type Snippet } from '../base/source.js';

/** One pass over a snippet: it points errors at their place, and keeps the pass's recursion within the limit. */
export class SnippetPass {
  private depth = 0;

  constructor(readonly snippet: Snippet) {}

  error(message: string, at: number): InputError {
    return new InputError(message, spanIn(this.snippet, at));
  }

  unsupported(feature: string, at: number): InputError {
    return this.error(`${feature} is not supported`, at);
  }

  tooDeep(at: number): LimitError {
    return new LimitError(
      `the query nests deeper than the limit of ${LIMITS.nesting} levels`,
      spanIn(this.snippet, at),
    );
  }

  nested<T>(at: number, read: () => T): T {
    if (++this.depth > LIMITS.nesting) throw this.tooDeep(at);
    const result = read();
    this.depth--;
    return result;
  }
}
