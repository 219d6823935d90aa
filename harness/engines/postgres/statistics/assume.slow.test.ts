import { expect, it } from 'vitest';
import { openSuite } from '../../testing/open-suite.js';

const SCHEMA = `
  create extension pg_trgm;
  create table firms (id int primary key);
  create table jobs (id bigint primary key, firm int not null references firms, state text not null, name text, title text,
    urgent boolean not null, args jsonb, tags text[], made timestamptz, expires_at timestamptz, deleted_at timestamptz);
  create index by_firm on jobs (firm, made); create index by_state on jobs (state); create index by_made on jobs (made);
  create index by_expiry on jobs (expires_at); create index if_urgent on jobs (name) where urgent;
  create index by_lower on jobs (lower(name)); create index by_prefix on jobs (name text_pattern_ops);
  create index by_trigram on jobs using gin (title gin_trgm_ops);
  create index by_args on jobs using gin (args); create index by_tags on jobs using gin (tags);`;

it('brings out the plans of a large database', async () => {
  const suite = await openSuite({ engine: 'postgres' }, { 'schema.sql': SCHEMA });
  const SHOWN = {
    "made > now() - interval '1 hour'": 'index=by_made',
    'expires_at < now()': 'index=by_expiry',
    "state = 'failed'": 'index=by_state',
    urgent: 'index=if_urgent',
    'lower(name) = $1 order by id limit 1': 'index=by_lower',
    'firm = $1 and deleted_at is null order by made limit $2': /Limit.*\n +Index Scan.*index=by_firm/,
    'name like $1': /index=by_prefix.*filter=\[jobs.name ~~ \$1\]/,
    "title ilike '%' || $1 || '%' order by id limit 20": /index=by_trigram lookup=\[jobs.title ~~\* '%\$1%+'/,
    'args @> $1 order by id limit 20': 'index=by_args lookup=[jobs.args @> $1]',
    'tags && $1 order by id limit 20': 'index=by_tags lookup=[jobs.tags && $1]',
    '$1::text is null or name like $1': '($1 IS NULL) OR',
    'args @> $1::text::jsonb': 'by_args',
  };
  for (const [condition, shown] of Object.entries(SHOWN)) {
    expect.soft(await suite.text(`select id from jobs where ${condition}`), condition).toMatch(shown);
  }
});
