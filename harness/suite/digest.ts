const DIGEST_LENGTH = 8;

/** Short enough for a golden to hold. It tells that something changed, and guards against nobody. */
export function digestOf(content: string | Uint8Array): string {
  // Loaded here, because a check that passes needs no digest.
  const { createHash } = process.getBuiltinModule('node:crypto');
  return createHash('sha256').update(content).digest('hex').slice(0, DIGEST_LENGTH);
}
