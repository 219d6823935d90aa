import fc from 'fast-check';

type Holder = Record<string, unknown>;

const ODD_VALUES = [null, -1, 0, 1, 2, 7, 1.5, 2 ** 40, '', 'x', '$9', '__proto__', true, [], {}, [[]], [{}]];

function placesIn(value: unknown): [Holder, string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, child]) => [
    [value as Holder, key] as [Holder, string],
    ...placesIn(child),
  ]);
}

const CHANGES: ((place: [Holder, string], other: [Holder, string], choice: number) => unknown)[] = [
  ([holder, key]) => (Array.isArray(holder) ? holder.splice(Number(key), 1) : Reflect.deleteProperty(holder, key)),
  ([holder, key], _, choice) => (holder[key] = structuredClone(ODD_VALUES[choice % ODD_VALUES.length])),
  ([holder, key], [from, name]) => (holder[key] = structuredClone(from[name])),
  ([holder], [from, name]) => Array.isArray(holder) || (holder[name] = structuredClone(from[name])),
];

/** A document with parts removed, replaced or copied from elsewhere in it. A copy mostly goes to a key of its own name. */
function withDamagedStructure(documents: readonly unknown[]): fc.Arbitrary<unknown> {
  const number = fc.noBias(fc.nat());
  const edits = fc.array(fc.tuple(number, number, number), { minLength: 1, maxLength: 2 });
  return fc.tuple(fc.constantFrom(...documents), edits).map(([original, steps]) => {
    const document = structuredClone(original);
    for (const [here, there, choice] of steps) {
      const places = placesIn(document);
      const place = places[here % places.length];
      if (!place) break;
      const sources = there % 4 === 0 ? places : places.filter(([, key]) => key === place[1]);
      CHANGES[choice % CHANGES.length]!(place, sources[(there >> 2) % sources.length]!, choice >> 2);
    }
    return document;
  });
}

function withDamagedText(texts: readonly string[]): fc.Arbitrary<string> {
  const inserted = fc.constantFrom(
    '',
    '"',
    "'",
    ',',
    ':',
    '(',
    ')',
    '{',
    ']',
    '\n',
    '$1',
    '-',
    '0',
    ' AS ',
    '*',
    '\\',
    'é',
  );
  return fc
    .tuple(fc.constantFrom(...texts), fc.noBias(fc.nat()), fc.nat(4), inserted)
    .map(
      ([text, at, removed, insertion]) =>
        text.slice(0, at % text.length) + insertion + text.slice((at % text.length) + removed),
    );
}

export function mutationsOf(documents: readonly unknown[], print: (document: unknown) => string): fc.Arbitrary<string> {
  return fc.oneof(
    { weight: 2, arbitrary: withDamagedStructure(documents).map(print) },
    { weight: 1, arbitrary: withDamagedText(documents.map((document) => print(document))) },
  );
}
