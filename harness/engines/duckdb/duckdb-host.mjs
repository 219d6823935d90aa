// DuckDB is native code that can crash, or ignore an interrupt for hours, so it gets a process that can be killed.
// This file is JavaScript because that process starts without the loader that runs TypeScript. See duckdb-process.ts.
import { Buffer } from 'node:buffer';
import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import process from 'node:process';

const [scratch] = process.argv.slice(2);

let api, instance;
/** By lane. */
const connections = {};
const turns = {};
let unanswered = 0;
let broken = false;
/** By declared function. */
let calls = new Map();

async function load({ name }) {
  api = createRequire(import.meta.url)(name);
  return api.version();
}

async function open({ file, options }) {
  instance = await api.DuckDBInstance.create(file, options);
  for (const lane of ['main', 'second']) connections[lane] = await instance.connect();
}

async function run({ sql }, connection) {
  await connection.run(sql);
}

function textOf(value, isList) {
  if (value === null) return null;
  if (typeof value !== 'object') return Object.is(value, -0) ? '-0' : String(value);
  if (isList && 'items' in value) return value.items.map((item) => textOf(item, true));
  return 'bytes' in value ? `\\x${Buffer.from(value.bytes).toString('hex')}` : String(value);
}

async function tableOf(result, mostValues) {
  const types = result.columnTypes().map(String);
  const table = { columns: result.columnNames(), types, rowCount: result.rowCount };
  if (table.rowCount * types.length > mostValues) return table;
  const rows = await result.getRows();
  return { ...table, rows: rows.map((row) => row.map((value, place) => textOf(value, types[place].endsWith(']')))) };
}

/** Preparing refuses several statements. It also plans twice, so a text with no semicolon goes without. */
async function runOne(connection, sql, read) {
  if (!sql.includes(';')) return read(await connection.run(sql));
  const statement = await connection.prepare(sql);
  try {
    return await read(await statement.run());
  } finally {
    statement.destroySync();
  }
}

const select = ({ sql }, connection) => runOne(connection, sql, (result) => result.getRowObjectsJson());

async function query({ before, sql, after, mostValues }, connection) {
  try {
    await connection.run(before);
    return await runOne(connection, sql, (result) => tableOf(result, mostValues));
  } finally {
    await connection.run(after).catch(() => (broken = true));
  }
}

async function append({ table, rows }, connection) {
  const appender = await connection.createAppender(table, 'main', 'temp');
  for (const row of rows) {
    for (const text of row) appender.appendVarchar(text);
    appender.endRow();
  }
  appender.closeSync();
}

/** Adds a function that returns its argument, and counts that as a call of `counts`. */
async function addCounter({ name, counts, type, volatile }, connection) {
  const [returnType] = (await connection.run(`select cast(null as ${type})`)).columnTypes();
  const mainFunction = (_, input, output) => {
    calls.set(counts, (calls.get(counts) ?? 0) + input.rowCount);
    const values = input.getColumnVector(0);
    for (let row = 0; row < input.rowCount; row++) output.setItem(row, values.getItem(row));
    output.flush();
  };
  const traits = { returnType, parameterTypes: [returnType], specialHandling: true, volatile };
  connection.registerScalarFunction(api.DuckDBScalarFunction.create({ name, mainFunction, ...traits }));
}

async function takeCalls() {
  const taken = [...calls];
  calls = new Map();
  return taken;
}

const handlers = { load, open, run, select, query, append, addCounter, takeCalls };

async function answer(request) {
  const reply = await handlers[request.kind](request, connections[request.lane]).then(
    (result) => ({ result }),
    ({ message, code }) => ({ error: { message, code } }),
  );
  unanswered--;
  // With a callback, a channel that has closed is no error.
  process.send({ ...reply, lane: request.lane, broken }, () => undefined);
}

process.on('message', (request) => {
  unanswered++;
  turns[request.lane] = Promise.resolve(turns[request.lane]).then(() => answer(request));
});

// The system closes the channel however planlock ends. An ordinary exit would wait for a statement that still runs.
process.on('disconnect', () => {
  if (unanswered === 0) {
    for (const connection of Object.values(connections)) connection.closeSync();
    instance?.closeSync();
  }
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  process.kill(process.pid, 'SIGKILL');
});

// A terminal signals planlock too, which then closes the channel.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => undefined);
