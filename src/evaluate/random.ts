/** A repeatable stream of numbers in [0, 1) with 53 random bits each. */
export function seededRandom(seed: string): () => number {
  let state = 0;
  const next = (): number => {
    // A counter that steps by the golden ratio, scrambled.
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };
  for (let index = 0; index < seed.length; index++) state = next() ^ seed.charCodeAt(index);
  return () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
}
