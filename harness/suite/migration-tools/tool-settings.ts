import { parseAllDocuments } from 'yaml';
import { entryAt } from '../files.js';
import { readSource } from '../read-source.js';

type Setting = [key: string, value: string];

function flattened(value: unknown, key: string): Setting[] {
  if (typeof value === 'string') return [[key, value]];
  return Object.entries(value ?? {}).flatMap(([name, inner]) => flattened(inner, key ? `${key}.${name}` : name));
}

/** Spring's later documents are for other profiles. */
function yamlSettings(text: string): Setting[] {
  const [first] = parseAllDocuments(text, { schema: 'failsafe', logLevel: 'silent' });
  return first?.errors.length === 0 ? flattened(first.toJS(), '') : [];
}

function lineSettings(text: string): Setting[] {
  let section = '';
  return text.split('\n').flatMap((line): Setting[] => {
    const heading = /^\s*\[(.+?)\]/.exec(line)?.[1];
    if (heading !== undefined) section = `${heading.replaceAll('"', '').trim().replace(/\s+/g, '.')}.`;
    const [, key, , quoted, bare = ''] =
      /^\s*"?([\w.-]+)"?\s*[=:]\s*(?:(["'])(.*?)\2\s*(?:#.*)?$|(.*))/.exec(line) ?? [];
    return key === undefined ? [] : [[section + key, quoted ?? bare.trim()]];
  });
}

/** The plain values of a properties, INI, TOML or YAML file, under dotted keys. Empty if there is no such file. */
export function toolSettingsIn(file: string, cwd: string): Map<string, string> {
  if (entryAt(file) !== 'file') return new Map();
  const { text } = readSource(file, { cwd, encoding: 'latin1' });
  return new Map(/\.ya?ml$/.test(file) ? yamlSettings(text) : lineSettings(text));
}
