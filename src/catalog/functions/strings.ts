import { createHash } from 'node:crypto';
import { at } from '../../base/collections.js';
import { EvaluationError } from '../../base/errors.js';
import type { CallSite } from '../../plan/functions.js';
import { BOOLEAN, INTEGER, isString, TEXT, type SqlType } from '../../plan/types.js';
import type { Value } from '../../plan/values.js';
import type { Overload } from '../registry.js';
import { castFunction } from '../values/cast.js';
import { formatValue } from '../values/format.js';
import { characterCount, checkTextLength, lowerCase, sliceCharacters, upperCase } from '../values/text.js';
import {
  failsUnless,
  INFIX,
  orText,
  scalar,
  scalarAt,
  takes,
  takesAny,
  type Body,
  type Traits,
  type Typing,
} from './declare.js';

function substring(text: string, from: number, count = Infinity): string {
  if (count < 0) throw new EvaluationError('negative substring length not allowed');
  return sliceCharacters(text, Math.max(from - 1, 0), Math.max(from - 1 + count, 0));
}

function overlay(text: string, placing: string, from: number, count = characterCount(placing)): string {
  return substring(text, 1, from - 1) + placing + substring(text, from + count);
}

function position(text: string, sought: string): number {
  const index = text.indexOf(sought);
  return index < 0 ? 0 : characterCount(text.slice(0, index)) + 1;
}

function trimmer(ends: 'left' | 'right' | 'both'): Body {
  return (text: string, unwanted: string = ' ') => {
    const characters = [...text];
    const isKept = (character: string): boolean => !unwanted.includes(character);
    const last = characters.findLastIndex(isKept);
    if (last < 0) return '';
    return characters
      .slice(ends === 'right' ? 0 : characters.findIndex(isKept), ends === 'left' ? undefined : last + 1)
      .join('');
  };
}

function repeat(text: string, count: number): string {
  checkTextLength(text.length * count);
  return text.repeat(Math.max(count, 0));
}

function padder(join: (text: string, padding: string) => string): Body {
  return (text: string, length: number, fill: string = ' ') => {
    const lacking = length - characterCount(text);
    if (lacking <= 0 || fill === '') return sliceCharacters(text, 0, Math.max(length, 0));
    return join(text, sliceCharacters(repeat(fill, Math.ceil(lacking / characterCount(fill))), 0, lacking));
  };
}

export function joinTexts(parts: readonly string[], separator = ''): string {
  checkTextLength(parts.reduce((length, part) => length + part.length + separator.length, 0));
  return parts.join(separator);
}

function translate(text: string, from: string, to: string): string {
  const sources = [...from];
  const targets = [...to];
  return [...text].map((one) => (sources.includes(one) ? (targets[sources.indexOf(one)] ?? '') : one)).join('');
}

function splitPart(text: string, delimiter: string, field: number): string {
  if (field === 0) throw new EvaluationError('field position must not be zero');
  return (delimiter === '' ? [text] : text.split(delimiter)).at(field > 0 ? field - 1 : field) ?? '';
}

const isCharacter = (code: number): boolean => code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);

function chr(code: number): string {
  if (!isCharacter(code)) throw new EvaluationError(`${code} is not a valid character code`);
  return String.fromCodePoint(code);
}

const initcap = (text: string): string =>
  lowerCase(text).replace(/(?<![\p{L}\p{N}])\p{L}/gu, (initial) => upperCase(initial));

const utf8Length = (text: string): number => new TextEncoder().encode(text).length;

/** One side is text, and the other anything but an array. */
const concatenation: Typing = (types) => {
  const fits = types.length === 2 && types.map(orText).some(isString) && types.every(({ kind }) => kind !== 'array');
  return fits ? { parameters: types.map(orText), result: TEXT } : undefined;
};

function concatenate({ argumentTypes }: CallSite): Body {
  const left = castFunction(at(argumentTypes, 0), TEXT);
  const right = castFunction(at(argumentTypes, 1), TEXT);
  return (a: Value, b: Value) => joinTexts([left(a) as string, right(b) as string]);
}

const printed = (values: readonly Value[], types: readonly SqlType[]): string[] =>
  values.map((value, index) => formatValue(value, at(types, index))).filter((text) => text !== null);

function concatFunctions(): Overload[] {
  const concat = ({ argumentTypes }: CallSite): Body => {
    return (...values: Value[]) => joinTexts(printed(values, argumentTypes));
  };
  const concatWithSeparator = ({ argumentTypes }: CallSite): Body => {
    const types = argumentTypes.slice(1);
    return (separator: string | null, ...values: Value[]) =>
      separator === null ? null : joinTexts(printed(values, types), separator);
  };
  return [
    scalarAt('||', concatenation, concatenate, { ...INFIX, cost: 2 }),
    scalarAt('concat', takesAny([], TEXT), concat, { nulls: 'never', cost: 2 }),
    scalarAt('concat_ws', takesAny([TEXT], TEXT), concatWithSeparator, { nulls: 'anything', cost: 2 }),
  ];
}

export function stringFunctions(): Overload[] {
  const text = (name: string, typing: Typing, body: Body, traits?: Traits): Overload =>
    scalar(name, typing, body, { cost: 2, ...traits });
  const textToText = takes([TEXT], TEXT);
  const counted = takes([TEXT, INTEGER], TEXT);
  const trimming = takes([TEXT, TEXT], TEXT, 1);
  const padding = takes([TEXT, INTEGER, TEXT], TEXT, 1);
  const replacing = takes([TEXT, TEXT, TEXT], TEXT);
  return [
    ...concatFunctions(),
    text(
      'substring',
      takes([TEXT, INTEGER, INTEGER], TEXT, 1),
      substring,
      failsUnless(2, (count: number) => count >= 0),
    ),
    text(
      'overlay',
      takes([TEXT, TEXT, INTEGER, INTEGER], TEXT, 1),
      overlay,
      failsUnless(2, (from: number) => from > 0),
    ),
    text('left', counted, (s: string, count: number) => sliceCharacters(s, 0, count)),
    text('right', counted, (s: string, count: number) => (count === 0 ? '' : sliceCharacters(s, -count))),
    text('length', takes([TEXT], INTEGER), characterCount),
    text('octet_length', takes([TEXT], INTEGER), utf8Length),
    text('bit_length', takes([TEXT], INTEGER), (s: string) => 8 * utf8Length(s)),
    text('md5', textToText, (value: string) => createHash('md5').update(value).digest('hex'), { cost: 10 }),
    text('upper', textToText, upperCase),
    text('lower', textToText, lowerCase),
    text('initcap', textToText, initcap),
    text('reverse', textToText, (s: string) => [...s].reverse().join('')),
    text('btrim', trimming, trimmer('both')),
    text('ltrim', trimming, trimmer('left')),
    text('rtrim', trimming, trimmer('right')),
    text(
      'lpad',
      padding,
      padder((s, fill) => fill + s),
    ),
    text(
      'rpad',
      padding,
      padder((s, fill) => s + fill),
    ),
    text('replace', replacing, (s: string, from: string, to: string) => (from ? joinTexts(s.split(from), to) : s)),
    text('translate', replacing, translate),
    text('position', takes([TEXT, TEXT], INTEGER), position),
    text(
      'split_part',
      takes([TEXT, TEXT, INTEGER], TEXT),
      splitPart,
      failsUnless(2, (field: number) => field !== 0),
    ),
    text('repeat', counted, repeat),
    text('starts_with', takes([TEXT, TEXT], BOOLEAN), (s: string, start: string) => s.startsWith(start)),
    text('ascii', takes([TEXT], INTEGER), (s: string) => s.codePointAt(0) ?? 0),
    text('chr', takes([INTEGER], TEXT), chr, failsUnless(0, isCharacter)),
  ];
}
