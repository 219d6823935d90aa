// A decimal literal is its units in 16 little-endian bytes of two's complement, in base64.

const BYTES = 16;

export function encodeUnits(units: bigint): string {
  const bytes = Array.from({ length: BYTES }, (_, index) => Number(BigInt.asUintN(8, units >> BigInt(8 * index))));
  return btoa(String.fromCharCode(...bytes));
}

/** Nothing unless the text is 16 bytes. Protobuf's JSON allows the URL-safe alphabet, and padding is optional. */
export function decodeUnits(text: string): bigint | undefined {
  if (!/^[\w+/-]{22}(==)?$/.test(text)) return undefined;
  const bytes = [...atob(text.replaceAll('-', '+').replaceAll('_', '/'))];
  return BigInt.asIntN(
    8 * BYTES,
    bytes.reduceRight((units, byte) => (units << 8n) | BigInt(byte.charCodeAt(0)), 0n),
  );
}
