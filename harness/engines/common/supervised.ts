import { EngineError } from '../../model/engine.js';

/** A thread, process or connection that can end at any time. */
export interface Stoppable {
  readonly alive: boolean;
  /** Ends it whatever it is doing. May be called twice. */
  stop(): Promise<void>;
}

interface Supervision<Backend, Facts> {
  /** What messages call it. */
  readonly name: string;
  /** Seconds for one piece of work. */
  readonly timeout: number;
  /** The least seconds that `prepare` gets. The default allows for loading much data on a busy machine. */
  readonly setupTimeout?: number;
  /** Must not hang: whatever may belongs in `prepare`. */
  start(): Backend | Promise<Backend>;
  prepare(backend: Backend): Promise<Facts>;
}

const SETUP_TIMEOUT = 600;
const LONGEST_TIMER = 2 ** 31 - 1;

/** Keeps a backend going: one that hangs is stopped, and one that has ended is started again for the next use. */
export class Supervised<Backend extends Stoppable, Facts = unknown> {
  private backend: Backend | undefined;
  private closings = 0;
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(private readonly supervision: Supervision<Backend, Facts>) {}

  /** Callers take turns, and the time spent waiting for one does not count. So `work` must not call `use` itself. */
  use<T>(work: (backend: Backend) => Promise<T>): Promise<T> {
    return this.inTurn(this.supervision.timeout, 'answer', work);
  }

  /** Like `use`, for a part of the setup that was put off until a case needed it. */
  async setUp(work: (backend: Backend) => Promise<unknown>): Promise<void> {
    await this.inTurn(this.setupSeconds, 'load its data', work);
  }

  /** Also turns away those who are waiting, or the first of them would start it again. */
  close(): Promise<void> {
    this.closings++;
    return this.stop();
  }

  /** Starts it now, and gives what `prepare` learned. On a failure nothing is left running. */
  async open(): Promise<Facts> {
    return (await this.restart()).facts;
  }

  private get setupSeconds(): number {
    const { timeout, setupTimeout = SETUP_TIMEOUT } = this.supervision;
    return Math.max(timeout, setupTimeout);
  }

  private inTurn<T>(seconds: number, verb: string, work: (backend: Backend) => Promise<T>): Promise<T> {
    const { closings } = this;
    const turn = this.lastTurn.then(async () => {
      if (closings !== this.closings) throw new EngineError(`${this.supervision.name} was stopped`);
      const backend = this.backend?.alive ? this.backend : (await this.restart()).backend;
      return this.within(seconds, verb, backend, work);
    });
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }

  private async stop(): Promise<void> {
    const { backend } = this;
    this.backend = undefined;
    await backend?.stop();
  }

  private async restart(): Promise<{ backend: Backend; facts: Facts }> {
    await this.stop();
    const { start, prepare } = this.supervision;
    const backend = (this.backend = await start());
    try {
      return { backend, facts: await this.within(this.setupSeconds, 'start', backend, prepare) };
    } catch (error) {
      await this.stop();
      throw error;
    }
  }

  private async within<T>(
    seconds: number,
    verb: string,
    backend: Backend,
    work: (backend: Backend) => Promise<T>,
  ): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const expiry = new Promise<'expired'>((resolve) => {
      timer = setTimeout(resolve, Math.min(seconds * 1000, LONGEST_TIMER), 'expired');
    });
    const outcome = await Promise.race([work(backend).then((result) => ({ result })), expiry]).finally(() =>
      clearTimeout(timer),
    );
    if (outcome !== 'expired') return outcome.result;
    await backend.stop();
    throw new EngineError(
      `${this.supervision.name} did not ${verb} within ${seconds} s and was stopped. Raise limits.timeout to give it longer.`,
    );
  }
}

export async function closingOnFailure<T>(owner: { close(): Promise<void> }, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    await owner.close();
    throw error;
  }
}
