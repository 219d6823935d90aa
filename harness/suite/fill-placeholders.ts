import { basename } from 'node:path';
import { InputError } from '../../src/base/errors.js';
import type { Source } from '../../src/base/source.js';
import { tokenize } from '../../src/sql/scanner.js';

const PLACEHOLDER = /\$\{([\w:.-]+)\}/g;

/** Fills in Flyway's `${name}`, whose case does not matter. One without a value may stay in a string or a comment. */
export function withPlaceholdersFilled(source: Source, values: Readonly<Record<string, string>>): Source {
  if (!source.text.includes('${')) return source;
  const all = Object.entries({ 'flyway:filename': basename(source.path), ...values });
  const known = new Map(all.map(([name, value]) => [name.toLowerCase(), value]));
  const text = source.text.replace(PLACEHOLDER, (whole, name: string) => known.get(name.toLowerCase()) ?? whole);
  const filled = { ...source, text };
  const open = tokenize(text, 'postgres').find(
    (token) => token.kind !== 'string' && /^"?\$\{[\w:.-]/.test(text.slice(token.start, token.start + 4)),
  );
  if (!open) return filled;
  const [name] = /\{[\w:.-]+/.exec(text.slice(open.start)) ?? [];
  const message = `the placeholder $${name}} has no value. Give it one under "placeholders" in the config`;
  throw new InputError(message, { source: filled, offset: open.start });
}
