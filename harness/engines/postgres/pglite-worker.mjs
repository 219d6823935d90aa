// PGlite blocks its thread and ignores statement_timeout, so it gets a thread that can be ended from outside.
// This file is JavaScript because a worker starts without the loader that runs TypeScript. See embedded.ts.
import { Buffer } from 'node:buffer';
import crypto from 'node:crypto';
import { performance } from 'node:perf_hooks';
import { parentPort, workerData } from 'node:worker_threads';
import { MemoryFS, PGlite, protocol } from '@electric-sql/pglite';

/** A server's search path. And no timer for progress reports, which would outlast the start and spin on a stopped clock. */
const SETTINGS = ['search_path="$user", public', 'log_startup_progress_interval=0'];
const STILL_MILLISECONDS = 2000;
const { PGDATA } = PGlite.paths;

/** PGlite's makers ship pgvector in a package of its own. */
const moduleOf = (name) =>
  name === 'vector' ? '@electric-sql/pglite-pgvector' : `@electric-sql/pglite/contrib/${name}`;

/** Those of the named extensions that are installed. For another, CREATE EXTENSION says that it is missing. */
async function installedExtensions(names) {
  const modules = await Promise.allSettled(names.map((name) => import(moduleOf(name))));
  return Object.assign({}, ...modules.map((module) => module.value));
}

// All of PGlite's chance comes from here: random(), UUIDs and ANALYZE's sample. Each run gets the same.
const noiseFrom = (seed) =>
  crypto.createCipheriv('aes-128-ctr', Buffer.from(String(seed).padStart(16)), Buffer.alloc(16));
let noise = noiseFrom(-1);
crypto.randomFillSync = (bytes) => bytes.set(noise.update(Buffer.alloc(bytes.length)));

const extensions = await installedExtensions(workerData.extensions);

let database, FS;
let statementStart = 0;

function writeFiles(files) {
  for (const { path, bytes, size } of files) {
    if (!bytes) FS.mkdirTree(`${PGDATA}/${path}`, 0o700);
    else {
      FS.writeFile(`${PGDATA}/${path}`, bytes, { canOwn: true });
      // The write-ahead log is read past its last record, where it must hold zeros.
      if (path.startsWith('pg_wal/')) FS.truncate(`${PGDATA}/${path}`, size);
      FS.lookupPath(`${PGDATA}/${path}`).node.usedBytes = size;
    }
  }
}

/** Makes a new cluster, or takes the files of a saved one, from which PostgreSQL recovers as after a crash. */
async function boot({ initdbFlags, files = [] }) {
  const fs = new MemoryFS();
  fs.initialSyncFs = async () => {
    FS = fs.pg.Module.FS;
    writeFiles(files);
  };
  const startParams = [...PGlite.defaultStartParams, ...SETTINGS.flatMap((setting) => ['-c', setting])];
  database = await PGlite.create({ fs, extensions, startParams, initDbStartParams: initdbFlags });
  // Recovery empties the unlogged relations, which are those with an "init" fork.
  const unlogged = new Set(files.flatMap(({ path }) => /^(.*)_init$/.exec(path)?.[1] ?? []));
  writeFiles(files.filter(({ path }) => unlogged.has(path.replace(/(_fsm|_vm)?(\.\d+)?$/, ''))));
  return {};
}

/** Nothing uses the template databases, and of the log only the start of one file is needed. */
function listFiles({ logFile, logBytes, mostBytes }) {
  const files = [];
  const visit = (folder) => {
    for (const name of FS.readdir(`${PGDATA}/${folder}`).filter((entry) => !entry.startsWith('.'))) {
      const path = folder + name;
      if (/^(base\/[14]|pg_wal\/\w{24}|postmaster\.pid)$/.test(path) && name !== logFile) continue;
      const { mode, contents, usedBytes: size } = FS.lookupPath(`${PGDATA}/${path}`).node;
      if (FS.isDir(mode)) {
        files.push({ path });
        visit(`${path}/`);
      } else
        files.push({
          path,
          size,
          bytes: contents?.subarray(0, name === logFile ? logBytes : size) ?? new Uint8Array(),
        });
    }
  };
  visit('');
  const isSmall = files.reduce((sum, { bytes }) => sum + (bytes?.length ?? 0), 0) <= mostBytes;
  return { files: isSmall ? files.map((file) => ({ ...file, bytes: file.bytes?.slice() })) : undefined };
}

/** What is drawn from here on depends on the seed alone, and not on whether what came before was run or restored. */
function resetChance({ seed }) {
  noise = noiseFrom(seed);
  FS.unlink('/dev/urandom');
  FS.createDevice('/dev', 'urandom', () => noise.update(Buffer.alloc(1))[0]);
  const { HEAPU8, _pg_global_prng_state: state } = database.Module;
  HEAPU8.set(noise.update(Buffer.alloc(16)), state);
  return query({ sql: 'select pg_catalog.setseed($1)', parameters: [String(seed / 2 ** 20)] });
}

/** Each statement starts at this time. The clock moves again in a long one, or pg_sleep would never return. */
function stopClock({ time }) {
  Date.now = () => {
    const elapsed = performance.now() - statementStart;
    return elapsed < STILL_MILLISECONDS ? time : time + Math.floor(elapsed);
  };
  return {};
}

const { serialize } = protocol;

const control = ({ statements }) => exchange(serialize.query(statements));

const query = ({ sql, parameters }) =>
  exchange(
    Buffer.concat([
      serialize.parse({ text: sql }),
      serialize.bind({ values: parameters }),
      serialize.describe({ type: 'P' }),
      serialize.execute(),
      serialize.sync(),
    ]),
  );

async function exchange(request) {
  statementStart = performance.now();
  const replies = await database.execProtocolStream(request, { syncToFs: false, throwOnError: false });
  const reply = (name) => replies.find((candidate) => candidate.name === name);
  const error = reply('error');
  // PGlite swallows an overflow of its own stack and goes on with the next message, in no state to be trusted.
  const cutShort = error ? error.message.startsWith('unnamed prepared statement') : !reply('commandComplete');
  if (cutShort) throw new Error('it broke off the statement, which may be nested too deeply');
  if (error) return { error: { ...error, message: error.message } };
  return {
    columns: reply('rowDescription')?.fields.map((field) => field.name) ?? [],
    rows: replies.filter(({ name }) => name === 'dataRow').map(({ fields }) => fields),
  };
}

function appendFile({ path, text }) {
  FS.writeFile(path, Buffer.from(text), { flags: 'a' });
  return {};
}

function removeFile({ path }) {
  if (FS.analyzePath(path).exists) FS.unlink(path);
  return {};
}

/** The in-memory file system keeps a file's size apart from its bytes, so a huge relation needs no memory. */
function growRelation({ segments }) {
  for (const { path, size } of segments) {
    const file = `${PGDATA}/${path}`;
    if (!FS.analyzePath(file).exists) FS.writeFile(file, '');
    const { node } = FS.lookupPath(file);
    node.usedBytes = Math.max(node.usedBytes, size);
  }
  return {};
}

const handlers = { boot, listFiles, resetChance, control, query, stopClock, appendFile, removeFile, growRelation };
let turn = Promise.resolve();
parentPort.on('message', (request) => {
  turn = turn.then(async () => parentPort.postMessage(await handlers[request.kind](request)));
});
