const TABLES = `CREATE TABLE customers (
  id     INTEGER NOT NULL,
  name   VARCHAR(40) NOT NULL,
  region VARCHAR(20)
);

CREATE TABLE orders (
  id          INTEGER NOT NULL,
  customer_id INTEGER NOT NULL,
  placed      DATE NOT NULL,
  total       DECIMAL(9, 2)
);
`;

const FUNCTION = `
-- The optimizer cannot see inside a function, and each call of it is counted.
CREATE FUNCTION shipping(total DECIMAL) RETURNS DECIMAL LANGUAGE sql IMMUTABLE RETURN 4 + total * 0.02;
`;

const CUSTOMERS = `id,name,region
1,Alder Books,north
2,Birch Cafe,north
3,Cedar Tools,south
4,Dune Sports,
`;

const ORDERS = `id,customer_id,placed,total
1,1,2024-01-15,120.00
2,1,2024-02-03,35.50
3,2,2024-02-20,80.25
4,3,2023-11-08,410.00
5,3,2024-03-12,18.90
6,4,2024-03-30,
`;

const REVENUE_BY_REGION = `SELECT c.region, sum(o.total) AS revenue
FROM orders o
JOIN customers c ON c.id = o.customer_id
WHERE o.placed >= DATE '2024-01-01'
GROUP BY c.region
ORDER BY c.region;
`;

const CUSTOMER_QUERIES = `-- name: without-large-orders
SELECT name
FROM customers c
WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.customer_id = c.id AND o.total > 100);

-- name: latest-order
SELECT c.name, max(o.placed) AS latest
FROM customers c
LEFT JOIN orders o ON o.customer_id = c.id
GROUP BY c.name;
`;

const OPT_IN_RULES = `# One case for each rule under review. "expect" must hold whatever the golden says.
- name: repeated-call
  sql: |
    SELECT id, CASE WHEN total < 100 THEN shipping(total) + shipping(total) ELSE 0 END AS there_and_back
    FROM orders
  expect:
    fires: [memoize-branch-subexpressions]
    evaluations: { shipping: { on: 3, off: 6 } }

- name: both-join-keys
  sql: |
    SELECT o.customer_id, c.id, count(*) AS orders
    FROM orders o JOIN customers c ON c.id = o.customer_id
    GROUP BY o.customer_id, c.id
  expect:
    fires: [prune-duplicate-columns]

- name: same-totals-twice
  sql: |
    SELECT a.customer_id, b.customer_id AS outspent
    FROM (SELECT customer_id, sum(total) AS spent FROM orders GROUP BY customer_id) a
    JOIN (SELECT customer_id, sum(total) AS spent FROM orders GROUP BY customer_id) b
      ON b.customer_id = a.customer_id + 1 AND a.spent > b.spent
  expect:
    fires: [share-subplans]
`;

/** By path. Every engine takes it, but only the built-in one has the rules that the YAML cases show. */
export function sampleFiles(isBuiltin: boolean): Record<string, string> {
  return {
    'schema.sql': isBuiltin ? TABLES + FUNCTION : TABLES,
    'data/customers.csv': CUSTOMERS,
    'data/orders.csv': ORDERS,
    'queries/revenue-by-region.sql': REVENUE_BY_REGION,
    'queries/customers.sql': CUSTOMER_QUERIES,
    ...(isBuiltin && { 'queries/rules.yaml': OPT_IN_RULES }),
    '.gitattributes': '# Goldens are the same bytes on every system.\n*.plan text eol=lf\n',
  };
}
