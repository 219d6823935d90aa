const now = (): number => process.uptime() * 1000;

let unbilled = 0;

/** Milliseconds, without those spent on guarding a plugin's rule: they are many times what a small rule takes. */
export const ruleClock = (): number => now() - unbilled;

function adjusting<T>(sign: 1 | -1, work: () => T): T {
  const start = now();
  const result = work();
  unbilled += sign * (now() - start);
  return result;
}

export const offTheClock = <T>(work: () => T): T => adjusting(1, work);

/** For the part of the work under `offTheClock` that counts all the same. */
export const onTheClock = <T>(work: () => T): T => adjusting(-1, work);
