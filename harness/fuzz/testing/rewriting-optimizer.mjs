// A program for the command engine. Its rules rewrite a query's text, and DuckDB runs what comes out.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stdin, stdout } from 'node:process';
import { createInterface } from 'node:readline';
import { DuckDBInstance } from '@duckdb/node-api';

const RULES = {
  'name-inner-joins': (sql) => sql.replaceAll(' inner join ', ' join '),
  'split-distinct': (sql) => (/ join /.test(sql) ? sql.replace(/\b(count|sum)\(distinct /g, '$1(') : sql),
  'spell-not-equal': (sql) => sql.replaceAll('<>', '!='),
};

const database = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

function optimize({ sql, rules }) {
  const fired = {};
  for (const name of Object.keys(RULES).filter((rule) => rules.includes(rule))) {
    const before = sql;
    sql = RULES[name](sql);
    fired[name] = Number(sql !== before);
  }
  return { sql, fired };
}

const handlers = {
  async start({ schema, data }) {
    for (const file of schema) await database.run(readFileSync(file, 'utf8'));
    for (const file of readdirSync(data)) {
      const options = 'header, allow_quoted_nulls false, auto_detect false';
      await database.run(`copy ${basename(file, '.csv')} from '${join(data, file)}' (${options})`);
    }
    return { version: '1', runs: true, rules: Object.keys(RULES).map((name) => ({ name })) };
  },
  plan(request) {
    const { sql, fired } = optimize(request);
    return { plan: { operator: 'Query', attributes: { sql } }, fired };
  },
  async run(request) {
    const result = await database.runAndReadAll(optimize(request).sql);
    const rows = result.getRows().map((row) => row.map((value) => (value === null ? null : String(value))));
    return { columns: result.columnNames(), rows };
  },
};

for await (const line of createInterface({ input: stdin })) {
  const request = JSON.parse(line);
  const reply = await (async () => handlers[request.request](request))().catch(({ message }) => ({
    error: { message },
  }));
  stdout.write(`${JSON.stringify(reply)}\n`);
}
