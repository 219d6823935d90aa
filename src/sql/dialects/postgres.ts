import type { Semantics } from './semantics.js';

export const POSTGRES: Semantics = {
  nullsLow: false,
  defaultSchema: 'public',
  valuesColumn: (index) => `column${index + 1}`,
};
