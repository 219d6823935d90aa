import type { Snapshot, Trace, TraceStep } from '../../model/engine.js';

/** One pass of a rule. It has no plan if the rule changed nothing. */
interface Pass<Plan> {
  readonly rule: string;
  readonly batch: string;
  readonly plan?: Plan | null;
}

export function traceFrom<Plan>(input: Plan, passes: readonly Pass<Plan>[], snapshot: (plan: Plan) => Snapshot): Trace {
  const steps: TraceStep[] = [];
  let idle: string[] = [];
  for (const { rule, batch, plan } of passes) {
    if (plan === undefined || plan === null) {
      idle.push(rule);
      continue;
    }
    steps.push({ rule, batch, idleBefore: idle, ...snapshot(plan) });
    idle = [];
  }
  return { input: snapshot(input), steps, idleAtEnd: idle };
}

export function firingsIn({ steps }: Trace): Record<string, number> {
  const fired = new Map<string, number>();
  for (const { rule } of steps) fired.set(rule, (fired.get(rule) ?? 0) + 1);
  return Object.fromEntries(fired);
}

/** Asks the program once, however many want the trace. */
export function askedOnce(load: () => Promise<Trace>): () => Promise<Trace> {
  let trace: Promise<Trace> | undefined;
  return () => (trace ??= load());
}
