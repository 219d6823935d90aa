import { SAMPLE } from './sample-tables.js';

/** The sample tables, and a small snowflake with declared keys. */
export const KEYED = {
  ...SAMPLE,
  schema: `${SAMPLE.schema}
    CREATE TABLE sale (item integer, shop integer, amount integer NOT NULL);
    CREATE TABLE item (id integer PRIMARY KEY, code integer UNIQUE, price integer);
    CREATE TABLE shop (id integer PRIMARY KEY, town integer);
    CREATE TABLE town (id integer PRIMARY KEY, size integer);
  `,
  data: {
    ...SAMPLE.data,
    sale: [
      [1, 1, 10],
      [1, 2, 20],
      [2, 1, 30],
      [3, 2, 40],
      [null, 1, 50],
    ],
    item: [
      [1, null, 5],
      [2, null, 5],
      [3, 30, 8],
    ],
    shop: [
      [1, 1],
      [2, 2],
    ],
    town: [
      [1, 100],
      [2, 900],
    ],
  },
};
