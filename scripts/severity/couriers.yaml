# An application for scripts/score-severity.ts. It is only for scoring: no rule of the severity may be fitted to it.
schema: |
  create extension pg_trgm;
  create table services (id int primary key, code text not null unique, promised_days int not null, base_cents int not null);
  create table depots (id int primary key, code text not null unique, region text not null);
  create table zones (id int primary key, depot_id int not null references depots, prefix text not null unique, remote boolean not null);
  create table lockers (id int primary key, zone_id int not null references zones, label text not null, doors int not null, in_service boolean not null);
  create table merchants (id int primary key, name text not null, plan text not null, closed_at timestamptz);
  create table api_keys (id int primary key, merchant_id int not null references merchants, digest text not null, revoked_at timestamptz);
  create table couriers (id int primary key, depot_id int not null references depots, badge text not null, vehicle text not null, active boolean not null);
  create table addresses (id bigint primary key, zone_id int not null references zones, street text not null, postcode text not null, phone text not null);
  create table parcels (id bigint primary key, merchant_id int not null references merchants, address_id bigint not null references addresses, service_id int not null references services, locker_id int references lockers, tracking_no text not null, order_ref text not null, status text not null, grams int not null, handling text[] not null, created_at timestamptz not null, due_on date not null);
  create table scans (id bigint primary key, parcel_id bigint not null references parcels on delete cascade, depot_id int not null references depots, kind text not null, scanned_at timestamptz not null);
  create table routes (id bigint primary key, depot_id int not null references depots, courier_id int not null references couriers, run_on date not null, km int not null);
  create table stops (id bigint primary key, route_id bigint not null references routes on delete cascade, parcel_id bigint not null references parcels on delete cascade, seq int not null, outcome text, finished_at timestamptz);
  create table invoices (id bigint primary key, merchant_id int not null references merchants, issued_on date not null, total_cents bigint not null, paid_on date);
  create table charges (id bigint primary key, parcel_id bigint not null references parcels on delete cascade, merchant_id int not null references merchants, invoice_id bigint references invoices, kind text not null, cents int not null);
  create table claims (id bigint primary key, parcel_id bigint not null references parcels, reason text not null, state text not null, cents int not null, opened_at timestamptz not null);
  create table webhooks (id bigint primary key, merchant_id int not null references merchants, payload jsonb not null, state text not null, attempts int not null, run_at timestamptz not null);

# Half a year at 1,000 parcels a day. Scans are kept for 75 days, charges for four months and webhooks for one.
rows: |
  select setseed(0.61);
  set session_replication_role = replica;
  create function pg_temp.pick(n int, lean float8) returns int language sql return ceil(n * (1 - random()) ^ lean);
  create function pg_temp.booked(parcel bigint) returns timestamptz language sql return timestamptz '2025-01-01Z' + (parcel - 1) * interval '86.4 seconds';
  insert into services values (1, 'standard', 3, 450), (2, 'next_day', 1, 790), (3, 'economy', 5, 320), (4, 'same_day', 0, 1490), (5, 'freight', 4, 3900);
  insert into depots select n, 'D' || lpad(n::text, 2, '0'), (array['north', 'east', 'south', 'west', 'central'])[1 + n % 5] from generate_series(1, 40) n;
  insert into zones select n, (n + 14) / 15, 'Z' || (100 + n), n > 560 from generate_series(1, 600) n;
  insert into lockers select n, pg_temp.pick(600, 2), 'Locker ' || n, 12 * pg_temp.pick(6, 2), random() < 0.95 from generate_series(1, 900) n;
  insert into merchants select n, (array['Garden', 'Cycle', 'Coffee', 'Book', 'Toy', 'Shoe', 'Lamp'])[1 + n % 7] || ' Store ' || n, case when n <= 20 then 'enterprise' when n <= 400 then 'business' else 'starter' end, case when n > 400 and random() < 0.06 then pg_temp.booked(179000) end from generate_series(1, 2500) n;
  insert into api_keys select n, 1 + n % 2500, md5('key' || n), case when n <= 1500 then pg_temp.booked(n * 100) end from generate_series(1, 5000) n;
  insert into couriers select n, 1 + (n - 1) % 40, 'C' || (5000 + n), (array['van', 'bike', 'car', 'lorry'])[pg_temp.pick(4, 2.5)], n <= 1200 from generate_series(1, 1600) n;
  insert into addresses select n, zone, pg_temp.pick(180, 2) || ' ' || initcap(translate(left(md5('street' || n % 9000), 8), '0123456789', 'ilmnoprstu')) || (array[' Road', ' Lane', ' Street'])[1 + n % 3], 'Z' || (100 + zone) || ' ' || (10 + n % 40), '07' || (100000000 + n * 37)
    from (select n, pg_temp.pick(600, 1.8) as zone from generate_series(1, 90000) n) a;
  insert into parcels select n, pg_temp.pick(2500, 4.5), pg_temp.pick(90000, 1.4), service, case when random() < 0.12 then pg_temp.pick(900, 2) end, 'PX' || (40000000 + n * 13), 'ORD-' || (1000 + n % 50000),
    case when n > 179200 then 'booked' when n > 177800 then 'in_transit' when n > 177000 then 'out_for_delivery' when luck < 0.002 then 'lost' when luck < 0.008 then 'held' when luck < 0.04 then 'returned' else 'delivered' end,
    80 + pg_temp.pick(25000, 4), case when random() < 0.003 then '{hazardous,signature}' when random() < 0.1 then '{fragile}' when random() < 0.2 then '{signature}' else '{}' end::text[],
    pg_temp.booked(n), date '2025-01-01' + (n - 1) / 1000 + (array[3, 1, 5, 0, 4])[service]
    from (select n, random() as luck, pg_temp.pick(5, 3) as service from generate_series(1, 180000) n) p;
  insert into scans select row_number() over (order by moment, parcel), parcel, depot, kind, moment
    from (select parcel, pg_temp.pick(40, 2) as depot, case when random() < 0.004 then 'damaged' else (array['collected', 'sorted', 'loaded', 'handed_over'])[step] end as kind, pg_temp.booked(parcel) + step * interval '17 hours' as moment from generate_series(105001, 180000) parcel, generate_series(1, 4) step) s
    where moment < pg_temp.booked(180000);
  insert into routes select n, 1 + (n - 1) % 40, 1 + (n - 1) % 40 + 40 * (10 * ((n - 1) % 120 / 40) + pg_temp.pick(10, 2) - 1), date '2025-01-01' + (n - 1) / 120, 15 + pg_temp.pick(160, 2) from generate_series(1, 21600) n;
  insert into stops select row_number() over (order by route, id), route, id, row_number() over (partition by route order by id), case status when 'delivered' then 'delivered' when 'returned' then 'refused' when 'held' then 'no_access' end, case when status <> 'out_for_delivery' then created_at + interval '48 hours' end
    from (select p.id, p.status, p.created_at, ((p.id - 1) / 1000 + 2) * 120 + p.id % 3 * 40 + z.depot_id as route from parcels p join addresses a on a.id = p.address_id join zones z on z.id = a.zone_id where p.id <= 177800 and p.locker_id is null and p.status <> 'lost') s;
  insert into invoices select month * 2500 + merchant, merchant, date '2025-01-31' + 30 * month, 9000000 / merchant + pg_temp.pick(4000, 1), case when random() > (case month when 4 then 0.2 else 0.015 end) then date '2025-01-31' + 30 * month + pg_temp.pick(25, 1) end from generate_series(0, 4) month, generate_series(1, 2500) merchant order by 1;
  insert into charges select row_number() over (order by p.id, k.kind), p.id, p.merchant_id, case when p.id <= 150000 then (p.id - 1) / 30000 * 2500 + p.merchant_id end, k.kind, case k.kind when 'carriage' then 320 + p.grams / 20 else 600 end
    from parcels p join (values ('carriage'), ('overweight')) k (kind) on k.kind = 'carriage' or p.grams > 18000 where p.id > 60000;
  insert into claims select n, n * 50 - pg_temp.pick(49, 1), (array['late', 'damaged', 'missing', 'wrong_address'])[pg_temp.pick(4, 2)], case when n > 3300 or random() < 0.02 then 'open' when random() < 0.3 then 'rejected' else 'paid' end, 500 + pg_temp.pick(30000, 3), pg_temp.booked(n * 50 + 4000) from generate_series(1, 3500) n;
  insert into webhooks select n, p.merchant_id, jsonb_build_object('tracking_no', p.tracking_no, 'event', (array['collected', 'loaded', 'delivered'])[1 + n % 3]), case when n > 89400 then 'pending' when random() < 0.012 then 'failed' else 'sent' end, pg_temp.pick(5, 9), p.created_at + n % 3 * interval '20 minutes'
    from generate_series(1, 90000) n join parcels p on p.id = 150000 + (n + 2) / 3 order by n;
  reset session_replication_role;

indexes:
  api_keys_digest: api_keys (digest)
  couriers_depot: couriers (depot_id) where active
  addresses_postcode: addresses (replace(postcode, ' ', ''))
  addresses_phone: addresses (phone)
  addresses_street: addresses using gin (street gin_trgm_ops)
  parcels_tracking: parcels (tracking_no)
  parcels_merchant_created: parcels (merchant_id, created_at)
  parcels_merchant_order: parcels (merchant_id, order_ref)
  parcels_address: parcels (address_id)
  parcels_open_due: parcels (due_on) where status in ('booked', 'in_transit', 'out_for_delivery', 'held')
  parcels_locker: parcels (locker_id) where locker_id is not null
  parcels_handling: parcels using gin (handling)
  scans_parcel_time: scans (parcel_id, scanned_at)
  scans_depot_time: scans (depot_id, scanned_at)
  routes_depot_day: routes (depot_id, run_on)
  routes_courier_day: routes (courier_id, run_on)
  stops_route_seq: stops (route_id, seq)
  stops_parcel: stops (parcel_id)
  invoices_merchant: invoices (merchant_id)
  charges_parcel: charges (parcel_id)
  charges_invoice: charges (invoice_id)
  charges_unbilled: charges (merchant_id) where invoice_id is null
  claims_parcel: claims (parcel_id)
  webhooks_pending: webhooks (run_at) where state = 'pending'
  webhooks_merchant_time: webhooks (merchant_id, run_at)
  webhooks_payload: webhooks using gin (payload jsonb_path_ops)

added:
  - parcels (created_at)
  - parcels (status)
  - scans (scanned_at)
  - addresses (zone_id)
  - routes (run_on)
  - claims (state, opened_at)
  - webhooks (state)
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

queries:
  authenticate:
    sql: select m.id, m.plan from api_keys k join merchants m on m.id = k.merchant_id where k.digest = md5($1) and k.revoked_at is null
    values: [key2600]
    edits: [[k.revoked_at is null, k.revoked_at is null and m.closed_at is null]]
  quote:
    sql: select s.code, s.base_cents + case when z.remote then 350 else 0 end from services s cross join zones z where z.prefix = $1 order by s.promised_days
    values: [Z245]
    edits: [[z.prefix = $1, upper(z.prefix) = upper($1)]]
  nearby-lockers:
    sql: select l.id, l.label from lockers l join zones z on z.id = l.zone_id where z.prefix = $1 and l.in_service order by l.doors desc
    values: [Z102]
  track:
    sql: select p.status, p.due_on, s.code, m.name from parcels p join services s on s.id = p.service_id join merchants m on m.id = p.merchant_id where p.tracking_no = $1
    values: [PX42210000]
    edits: [[p.tracking_no = $1, p.tracking_no ilike $1], [join merchants, left join merchants]]
  tracking-history:
    sql: select s.kind, s.scanned_at, d.code from parcels p join scans s on s.parcel_id = p.id join depots d on d.id = s.depot_id where p.tracking_no = $1 order by s.scanned_at
    values: [PX42210000]
    edits: [[by s.scanned_at, by s.scanned_at desc]]
  merchant-parcels:
    sql: select id, tracking_no, status from parcels where merchant_id = $1 order by created_at desc limit 50
    values: [1]
    edits: [[limit 50, limit 50 offset 50], [by created_at desc, "by status = 'held' desc, created_at desc"]]
  parcels-with-last-scan:
    sql: select p.tracking_no, s.kind from parcels p left join lateral (select kind from scans where parcel_id = p.id order by scanned_at desc limit 1) s on true where p.merchant_id = $1 order by p.created_at desc limit 25
    values: [12]
    edits:
      - - lateral (select kind from scans where parcel_id = p.id order by scanned_at desc limit 1) s on true
        - (select distinct on (parcel_id) parcel_id, kind from scans order by parcel_id, scanned_at desc) s on s.parcel_id = p.id
  by-order:
    sql: select id, tracking_no, status from parcels where merchant_id = $1 and order_ref = $2
    values: [1, ORD-21001]
    edits: [[order_ref = $2, lower(order_ref) = lower($2)]]
  merchant-week:
    sql: select status, count(*) from parcels where merchant_id = $1 and created_at >= $2 group by status
    values: [2, '2025-06-23']
    edits: [['count(*)', 'count(*), avg(grams)']]
  export:
    sql: select p.tracking_no, p.order_ref, a.street, a.postcode from parcels p join addresses a on a.id = p.address_id where p.merchant_id = $1 and p.created_at >= $2 and p.created_at < $3 order by p.created_at
    values: [3, '2025-05-01', '2025-06-01']
    edits: [[a.postcode from, 'a.postcode, a.phone from']]
  by-phone:
    sql: select p.tracking_no, p.status from addresses a join parcels p on p.address_id = a.id where a.phone = $1 order by p.created_at desc limit 10
    values: ['07100001480']
    edits: [[a.phone = $1, 'right(a.phone, 9) = right($1, 9)']]
  by-postcode:
    sql: select id, street from addresses where replace(postcode, ' ', '') = $1 order by street
    values: [Z10325]
    edits: [["replace(postcode, ' ', '')", "upper(replace(postcode, ' ', ''))"]]
  street-search:
    sql: select id, street, postcode from addresses where street ilike $1 order by street limit 15
    values: ['%ccrlrr%']
    edits: [[limit 15, limit 30]]
  merchant-search:
    sql: select id, name from merchants where name ilike $1 and closed_at is null order by name limit 20
    values: ['coffee%']
  overdue:
    sql: select id, tracking_no, due_on from parcels where status in ('booked', 'in_transit', 'out_for_delivery', 'held') and due_on < $1 order by due_on limit 100
    values: ['2025-06-29']
    edits:
      [
        [
          "status in ('booked', 'in_transit', 'out_for_delivery', 'held')",
          "status not in ('delivered', 'returned', 'lost')",
        ],
      ]
  to-load:
    sql: select p.id, z.prefix, p.grams from parcels p join addresses a on a.id = p.address_id join zones z on z.id = a.zone_id where z.depot_id = $1 and p.status = 'in_transit' and p.due_on <= $2
    values: [4, '2025-06-30']
  locker-load:
    sql: select count(*) from parcels where locker_id = $1 and created_at >= $2
    values: [3, '2025-06-15']
  hazardous:
    sql: select tracking_no, grams from parcels where handling @> $1 and created_at >= $2 order by created_at
    values: ['{hazardous}', '2025-06-01']
    edits: [[handling @>, handling &&]]
  depot-feed:
    sql: select s.kind, s.scanned_at, p.tracking_no from scans s join parcels p on p.id = s.parcel_id where s.depot_id = $1 order by s.scanned_at desc limit 40
    values: [2]
    edits:
      [
        [s.scanned_at desc, 's.scanned_at desc, s.id desc'],
        [by s.scanned_at desc, "by date_trunc('minute', s.scanned_at) desc"],
      ]
  depot-day:
    sql: select kind, count(*) from scans where depot_id = $1 and scanned_at >= $2::date and scanned_at < $2::date + 1 group by kind
    values: [1, '2025-06-20']
    edits: [['scanned_at >= $2::date and scanned_at < $2::date + 1', 'scanned_at::date = $2::date']]
  recent-damage:
    sql: select parcel_id, depot_id, scanned_at from scans where kind = 'damaged' order by scanned_at desc limit 20
  never-collected:
    sql: select p.id, p.tracking_no from parcels p where p.merchant_id = $1 and p.created_at >= $2 and not exists (select 1 from scans s where s.parcel_id = p.id)
    values: [5, '2025-06-25']
  dispatch-board:
    sql: select r.id, c.badge, count(s.id), count(s.finished_at) from routes r join couriers c on c.id = r.courier_id left join stops s on s.route_id = r.id where r.depot_id = $1 and r.run_on = $2 group by r.id, c.badge
    values: [1, '2025-06-29']
    edits: [['count(s.finished_at)', 'count(s.finished_at), max(s.finished_at)']]
  free-couriers:
    sql: select c.id, c.vehicle from couriers c where c.depot_id = $1 and c.active and not exists (select 1 from routes r where r.courier_id = c.id and r.run_on = $2)
    values: [7, '2025-06-29']
    edits: [[' and c.active', '']]
  manifest:
    sql: select s.seq, p.tracking_no, a.street, a.postcode from stops s join parcels p on p.id = s.parcel_id join addresses a on a.id = p.address_id where s.route_id = $1 order by s.seq
    values: [21362]
    edits: [[by s.seq, 'by a.postcode, s.seq']]
  courier-month:
    sql: select r.run_on, count(*) filter (where s.outcome = 'delivered') from routes r join stops s on s.route_id = r.id where r.courier_id = $1 and r.run_on >= $2 group by r.run_on order by r.run_on
    values: [3, '2025-06-01']
  proof-of-delivery:
    sql: select s.outcome, s.finished_at, c.badge from stops s join routes r on r.id = s.route_id join couriers c on c.id = r.courier_id where s.parcel_id = $1
    values: [170001]
    edits: [[s.parcel_id = $1, $1::bigint = s.parcel_id], [s.parcel_id = $1, s.parcel_id = $1::numeric]]
  finish-stop:
    sql: update stops set outcome = 'delivered', finished_at = $3 where route_id = $1 and seq = $2 and finished_at is null
    values: [21481, 2, '2025-06-29 14:00Z']
  invoice-list:
    sql: select id, issued_on, total_cents, paid_on from invoices where merchant_id = $1 order by issued_on desc limit 12
    values: [30]
  invoice-lines:
    sql: select p.tracking_no, c.kind, c.cents from charges c join parcels p on p.id = c.parcel_id where c.invoice_id = $1 order by c.id limit 200
    values: [10030]
  running-bill:
    sql: select kind, sum(cents) from charges where merchant_id = $1 and invoice_id is null group by kind
    values: [30]
    edits: [[invoice_id is null, 'coalesce(invoice_id, 0) = 0']]
  debtors:
    sql: select m.name, sum(i.total_cents) as owed from invoices i join merchants m on m.id = i.merchant_id where i.paid_on is null and i.issued_on < $1 group by m.id order by owed desc limit 25
    values: ['2025-05-15']
  open-claims:
    sql: select c.id, c.reason, p.tracking_no, (select sum(h.cents) from charges h where h.parcel_id = c.parcel_id) from claims c join parcels p on p.id = c.parcel_id where c.state = 'open' order by c.opened_at limit 20
    edits: [["c.state = 'open'", "c.state not in ('paid', 'rejected')"]]
  merchant-claims:
    sql: select c.id, c.state, c.cents from claims c where exists (select 1 from parcels p where p.id = c.parcel_id and p.merchant_id = $1) order by c.opened_at desc
    values: [25]
  poll-webhooks:
    sql: select id, payload from webhooks where state = 'pending' and run_at <= $1 order by run_at limit 20 for update skip locked
    values: ['2025-06-30']
    edits: [["state = 'pending'", "(state = 'pending' or (state = 'failed' and attempts < 3))"]]
  webhook-log:
    sql: select id, state, attempts from webhooks where merchant_id = $1 and run_at < $2 order by run_at desc limit 30
    values: [4, '2025-06-28']
  webhooks-of-parcel:
    sql: select id, state, run_at from webhooks where payload @> jsonb_build_object('tracking_no', $1::text)
    values: [PX42210000]
    edits: [["payload @> jsonb_build_object('tracking_no', $1::text)", "payload ->> 'tracking_no' = $1"]]
  on-time-report:
    sql: select v.code, count(*), avg((s.finished_at::date <= p.due_on)::int) from parcels p join stops s on s.parcel_id = p.id join services v on v.id = p.service_id where p.created_at >= $1 and s.outcome = 'delivered' group by v.code
    values: ['2025-06-01']
  distance-report:
    sql: select d.region, r.run_on, sum(r.km) from routes r join depots d on d.id = r.depot_id where r.run_on between $1 and $2 group by d.region, r.run_on
    values: ['2025-06-16', '2025-06-22']
  cancel-parcel:
    sql: delete from parcels where id = $1 and status = 'booked'
    values: [179250]
  purge-webhooks:
    sql: delete from webhooks where merchant_id = $1 and run_at < $2 and state = 'sent'
    values: [8, '2025-06-07']
    edits: [[run_at < $2, "run_at + interval '1 day' < $2"]]
