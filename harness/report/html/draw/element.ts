import { escapeMarkup } from '../../../model/printable.js';
import { inWrittenOrder, RIGHT_TO_LEFT } from '../../direction.js';

/** Markup that is safe as it stands. Any plain string is text, and gets escaped. */
export interface Markup {
  readonly html: string;
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

type Attributes = Readonly<Record<string, string | number | boolean | undefined>>;

const VOID_ELEMENTS = new Set(['input', 'meta']);
const TEXT_ONLY = new Set(['title', 'option', 'text']);

const PHRASES = new RegExp(RIGHT_TO_LEFT, 'gu');
/** A browser would end a line at its hyphen. */
const HYPHENATED = /(?<![\w/.-])[\w/.]*-[\w/.-]+/g;

function markUp(text: string): string {
  const kept = escapeMarkup(text).replace(HYPHENATED, '<span class="name">$&</span>');
  return kept.replace(PHRASES, '<bdi>$&</bdi>');
}

const plain = (text: string): string => escapeMarkup(inWrittenOrder(text));

export function htmlOf(content: Content, write = markUp): string {
  if (content === false || content === undefined) return '';
  if (typeof content !== 'object') return write(String(content));
  return 'html' in content ? content.html : content.map((item) => htmlOf(item, write)).join('');
}

/** `name` may end in classes, as in `div.case.wide`. */
export function h(name: string, attributes: Attributes, ...content: Content[]): Markup {
  const [tag = '', ...classes] = name.split('.');
  const all: Attributes = { class: classes.filter(Boolean).join(' ') || undefined, ...attributes };
  const written = Object.entries(all).map(([key, value]) => {
    if (value === undefined || value === false) return '';
    return value === true ? ` ${key}` : ` ${key}="${escapeMarkup(String(value))}"`;
  });
  const start = `<${tag}${written.join('')}>`;
  if (VOID_ELEMENTS.has(tag)) return { html: start };
  return { html: `${start}${htmlOf(content, TEXT_ONLY.has(tag) ? plain : markUp)}</${tag}>` };
}

export const section = (title: string, ...content: Content[]): Markup => h('section', {}, h('h2', {}, title), content);

/** An entry of a legend. */
export const swatch = (kind: string, label = kind): Markup => h('span', {}, h(`i.${kind}`, {}), label);

export const notesOf = (notes: readonly string[]): Content => notes.map((note) => h('p.note', {}, note));

/** Text to be pasted elsewhere, with a button that copies it. */
export const copyable = (text: string, what: string): Content => [
  h('code', {}, text),
  ' ',
  h('button.copy', { type: 'button', 'data-copy': true, 'aria-label': `Copy ${what}`, 'aria-live': 'polite' }, 'Copy'),
];

export const commandBox = (command: string | undefined, label = 'To accept'): Content =>
  command !== undefined && h('p.accept', {}, `${label}: `, copyable(command, 'the command'));
