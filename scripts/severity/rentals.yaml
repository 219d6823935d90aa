# An application for scripts/score-severity.ts. The rules were developed with it.
schema: |
  create extension pg_trgm;
  create type booking_state as enum ('requested', 'confirmed', 'finished', 'cancelled');
  create table cities (id int primary key, name text not null unique);
  create table people (id bigint primary key, email text not null, name text not null, token uuid not null, joined timestamptz not null, banned boolean not null);
  create table homes (id bigint primary key, host_id bigint not null references people, city_id int not null references cities, title text not null, price int not null, features text[] not null, listed boolean not null, rating real);
  create table bookings (id bigint primary key, home_id bigint not null references homes, guest_id bigint not null references people, code varchar(12) not null, state booking_state not null, arrives date not null, cents int not null, made timestamptz not null);
  create table messages (id bigint primary key, booking_id bigint not null references bookings on delete cascade, sender_id bigint not null references people, body text not null, sent timestamptz not null, read_at timestamptz);
  create table payments (id bigint primary key, booking_id bigint not null references bookings on delete cascade, status text not null, details jsonb not null, cents int not null, paid timestamptz not null);
  create table outbox (id bigint primary key, topic text not null, made timestamptz not null, delivered_at timestamptz);

rows: |
  select setseed(0.25);
  set session_replication_role = replica;
  create function pg_temp.skewed(n int, power float8) returns int language sql return 1 + floor(n * random() ^ power);
  create function pg_temp.moment(i int, n int) returns timestamptz language sql return timestamptz '2022-01-01Z' + interval '1095 days' * i / n;
  insert into cities select i, 'City ' || i from generate_series(1, 120) i;
  insert into people select i, 'Person' || i || '@post.example', initcap(left(md5(i::text), 9)), md5('t' || i)::uuid, pg_temp.moment(i, 80000), random() < 0.004 from generate_series(1, 80000) i;
  insert into homes select i, pg_temp.skewed(9000, 2), pg_temp.skewed(120, 2.5), 'Flat ' || md5('h' || i), 30 + pg_temp.skewed(400, 2), array['f' || pg_temp.skewed(12, 2), 'g' || pg_temp.skewed(900, 1.5)], random() < 0.9, 3 + 2 * random() from generate_series(1, 50000) i;
  insert into bookings select i, pg_temp.skewed(50000, 2.5), pg_temp.skewed(80000, 1.5), 'B' || (700000 + i),
    (case when i > 198500 then 'requested' when i > 190000 then 'confirmed' when random() < 0.08 then 'cancelled' else 'finished' end)::booking_state,
    pg_temp.moment(i, 200000)::date + pg_temp.skewed(60, 2), 4000 + pg_temp.skewed(90000, 2), pg_temp.moment(i, 200000) from generate_series(1, 200000) i;
  insert into messages select i, greatest(1, i * 2 / 3 - pg_temp.skewed(300, 2)), pg_temp.skewed(80000, 3), md5('m' || i), pg_temp.moment(i, 300000), case when random() > 0.02 then pg_temp.moment(i + 9, 300000) end from generate_series(1, 300000) i;
  insert into payments select i, least(200000, i * 4 / 3), case when random() < 0.006 then 'disputed' when random() < 0.05 then 'refunded' else 'settled' end, jsonb_build_object('ref', 'r' || i, 'card', 'c' || pg_temp.skewed(30000, 1)), pg_temp.skewed(90000, 2), pg_temp.moment(i, 150000) from generate_series(1, 150000) i;
  insert into outbox select i, 'topic' || pg_temp.skewed(6, 2), pg_temp.moment(i, 100000), case when i < 99700 then pg_temp.moment(i + 1, 100000) end from generate_series(1, 100000) i;
  reset session_replication_role;

# Each is dropped in turn. One with several keys is also reversed, and cut short by one.
indexes:
  people_email: people (lower(email))
  people_token: people (token)
  people_name: people using gin (name gin_trgm_ops)
  people_banned: people (joined) where banned
  homes_host: homes (host_id)
  homes_city_price: homes (city_id, price)
  homes_features: homes using gin (features)
  bookings_code: bookings (code)
  bookings_home_arrives: bookings (home_id, arrives)
  bookings_guest_made: bookings (guest_id, made)
  bookings_state_made: bookings (state, made)
  bookings_arrives: bookings (arrives)
  messages_booking_sent: messages (booking_id, sent)
  messages_sender_sent: messages (sender_id, sent)
  payments_booking: payments (booking_id)
  payments_status_paid: payments (status, paid)
  payments_ref: payments ((details ->> 'ref'))
  payments_details: payments using gin (details jsonb_path_ops)
  outbox_waiting: outbox (topic, id) where delivered_at is null

added:
  [
    'homes (rating)',
    'homes (city_id, rating)',
    'bookings (made)',
    'bookings (cents)',
    'messages (sent)',
    'payments (paid)',
  ]
switches:
  [
    enable_indexscan,
    enable_bitmapscan,
    enable_indexonlyscan,
    enable_hashjoin,
    enable_nestloop,
    enable_hashagg,
    enable_sort,
    enable_seqscan,
  ]

# A statement, its values, and edits of it as [old text, new text].
queries:
  log-in:
    sql: select id from people where lower(email) = $1
    values: [person6100@post.example]
    edits: [[lower(email), upper(email)], [select id, 'select id, name']]
  by-token:
    sql: select id, name from people where token = $1 and not banned
    values: [83f1535f-99ab-0bf4-e9d0-2dfd85d3e3f7]
    edits: [[token =, 'token::text ='], [' and not banned', '']]
  find-person:
    sql: select id, name from people where name ilike $1 limit 20
    values: ['%c4ca42%']
    edits: [[name ilike, lower(name) like]]
  banned:
    sql: select id from people where banned order by joined desc limit 25
    edits: [[joined desc, name]]
  own-homes:
    sql: select h.id, h.title, c.name from homes h join cities c on c.id = h.city_id where h.host_id = $1
    values: [300]
    edits: [[join cities, left join cities], ['h.host_id = $1', '(h.host_id = $1 or h.price = $1)']]
  cheapest:
    sql: select id, title from homes where city_id = $1 and listed order by price limit 20
    values: [2]
    edits: [[by price, 'by price, id'], [by price, by price * rating], [limit 20, limit 40]]
  best-rated:
    sql: select id from homes where city_id = $1 order by rating desc limit 10
    values: [90]
  with-feature:
    sql: select id from homes where features @> $1 order by id limit 30
    values: ['{g700}']
    edits: [['features @> $1', '($1::text[])[1] = any (features)']]
  by-code:
    sql: select b.id, h.title, p.name from bookings b join homes h on h.id = b.home_id join people p on p.id = b.guest_id where b.code = $1
    values: [B812345]
    edits: [['b.code =', 'trim(b.code) ='], ['p.name from', 'p.name, p.email from']]
  calendar:
    sql: select arrives from bookings where home_id = $1 and arrives between $2 and $3
    values: [1, '2024-06-01', '2024-07-01']
    edits: [[arrives between, 'arrives + 1 between']]
  trips:
    sql: select b.id, h.title from bookings b join homes h on h.id = b.home_id where b.guest_id = $1 order by b.made desc limit 10
    values: [40]
    edits: [[b.made desc, h.title]]
  requests:
    sql: select id from bookings where state = 'requested' order by made limit 50
    edits: [["state = 'requested'", "state::text = 'requested'"], [select id, 'select id, count(*) over ()']]
  arrivals:
    sql: select count(*) from bookings where arrives = $1
    values: ['2024-03-09']
    edits: [[arrives = $1, "to_char(arrives, 'YYYY-MM-DD') = $1"], ['count(*)', 'count(*), sum(cents)']]
  earnings:
    sql: select sum(p.cents) from homes h join bookings b on b.home_id = h.id join payments p on p.booking_id = b.id where h.host_id = $1
    values: [300]
    edits: [['sum(p.cents)', 'sum(p.cents), count(distinct b.guest_id)']]
  thread:
    sql: select m.body, p.name from messages m join people p on p.id = m.sender_id where m.booking_id = $1 order by m.sent
    values: [120000]
    edits: [[by m.sent, by m.id]]
  sent-by:
    sql: select id from messages where sender_id = $1 order by sent desc limit 20
    values: [1]
    edits: [[sent desc, sent desc nulls last], [select id, 'select id, body']]
  unread:
    sql: select b.id, (select count(*) from messages m where m.booking_id = b.id and m.read_at is null) from bookings b where b.guest_id = $1
    values: [40]
  unpaid:
    sql: select b.id from bookings b where b.home_id = $1 and not exists (select from payments p where p.booking_id = b.id)
    values: [900]
    edits:
      [
        [
          'not exists (select from payments p where p.booking_id = b.id)',
          'b.id <> all (array(select booking_id from payments))',
        ],
      ]
  disputes:
    sql: select id, cents from payments where status = $1 order by paid desc limit 30
    values: [disputed]
  by-reference:
    sql: select id from payments where details ->> 'ref' = $1
    values: [r90001]
    edits: [["details ->> 'ref'", "details #>> '{ref}'"]]
  by-card:
    sql: select id, cents from payments where details @> $1
    values: ['{"card": "c777"}']
  relay:
    sql: select id from outbox where topic = $1 and delivered_at is null order by id limit 100
    values: [topic2]
    edits: [[delivered_at is null, "coalesce(delivered_at, 'infinity') = 'infinity'"]]
  by-month:
    sql: select date_trunc('month', made), sum(cents) from bookings group by 1
    edits: [['sum(cents)', 'sum(cents), count(*)']]
  by-city:
    sql: select h.city_id, count(*) from bookings b join homes h on h.id = b.home_id group by 1
  forget:
    sql: delete from bookings where id = $1
    values: [120000]
