import type { ExtendedStatistics } from './statistics-file.js';

export interface Item {
  readonly attributes: readonly number[];
  readonly ndistinct?: number;
  readonly dependency?: number;
  readonly degree?: number;
}

const numbersIn = (list = ''): number[] => list.split(',').map(Number);

/** Before version 19, PostgreSQL printed `{"1, 2": 30}` for distinct counts and `{"1 => 2": 0.5}` for dependencies. */
export function itemsOf(printed: string): Item[] {
  const parsed = JSON.parse(printed) as Item[] | Record<string, number>;
  if (Array.isArray(parsed)) return parsed;
  return Object.entries(parsed).map(([key, value]) => {
    const [attributes, dependency] = key.split('=>');
    return dependency === undefined
      ? { attributes: numbersIn(attributes), ndistinct: value }
      : { attributes: numbersIn(attributes), dependency: Number(dependency), degree: value };
  });
}

/** The figures as version 19 prints them. The columns can have other numbers, since a dump leaves out the dropped ones. */
export function extendedFigures(
  { columns, figures }: ExtendedStatistics,
  numberOfColumn: Readonly<Record<string, number>>,
): Record<string, string> {
  // An expression has a negative number, and no name.
  const renumber = (number: number): number => numberOfColumn[columns[number] ?? ''] ?? number;
  const convert = (printed: string): string =>
    JSON.stringify(
      itemsOf(printed).map((item) => ({
        ...item,
        attributes: item.attributes.map(renumber),
        ...(item.dependency !== undefined && { dependency: renumber(item.dependency) }),
      })),
    );
  const { n_distinct, dependencies } = figures;
  return {
    ...figures,
    ...(n_distinct && { n_distinct: convert(n_distinct) }),
    ...(dependencies && { dependencies: convert(dependencies) }),
  };
}
