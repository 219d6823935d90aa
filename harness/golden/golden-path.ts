export interface GoldenKey {
  readonly id: string;
  readonly variant: string;
}

/** What Windows forbids in a path: some characters, a folder that ends in a dot or space, and the names of devices. */
const FORBIDDEN = /[<>:"|?*]|[. ](?=\/)|(?<=^|\/)(?=(?:con|prn|aux|nul|com\d|lpt\d)[./])[a-z]/gi;
const ESCAPE = /%([\dA-F]{2})/g;

const escape = (character: string): string => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;

/** The path under an engine's folder. It can be checked out on any system. */
export function pathOfKey({ id, variant }: GoldenKey): string {
  return `${id.replace(ESCAPE, '%25$1')}.${variant}.plan`.replace(FORBIDDEN, escape);
}

/** Whether the id, taken as a path, stays below where it starts. */
export const staysInside = (id: string): boolean => !id.split('/').some((segment) => /^\.{0,2}$|[\\\0]/.test(segment));

/** The inverse of `pathOfKey`. Undefined for a path that it never gives. */
export function keyOfPath(path: string): GoldenKey | undefined {
  const [, escaped, variant] = /^(.+)\.([^./]+)\.plan$/s.exec(path) ?? [];
  if (escaped === undefined || variant === undefined) return undefined;
  const id = escaped.replace(ESCAPE, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
  return staysInside(id) && pathOfKey({ id, variant }) === path ? { id, variant } : undefined;
}
