-- An invented seller of outdoor gear, as a snowflake: it sells in shops, online and by phone, and takes returns in each.

CREATE TABLE calendar (
  day_id integer PRIMARY KEY,
  on_date date NOT NULL UNIQUE,
  year_no integer NOT NULL,
  quarter_no integer NOT NULL,
  month_no integer NOT NULL,
  month_index integer NOT NULL, -- counts on across years, as week_index does
  week_index integer NOT NULL,
  weekday varchar(3) NOT NULL,
  is_holiday boolean NOT NULL
);

-- Places

CREATE TABLE regions (
  region_id integer PRIMARY KEY,
  name varchar(20) NOT NULL UNIQUE,
  tax_rate decimal(4, 3) NOT NULL
);

CREATE TABLE towns (
  town_id integer PRIMARY KEY,
  name varchar(30) NOT NULL,
  region_id integer NOT NULL REFERENCES regions,
  population integer
);

CREATE TABLE shops (
  shop_id integer PRIMARY KEY,
  name varchar(30) NOT NULL,
  town_id integer NOT NULL REFERENCES towns,
  floor_area integer NOT NULL,
  staff integer,
  opened date NOT NULL
);

CREATE TABLE depots (
  depot_id integer PRIMARY KEY,
  name varchar(30) NOT NULL,
  town_id integer NOT NULL REFERENCES towns,
  capacity integer NOT NULL
);

-- Goods

CREATE TABLE departments (
  department_id integer PRIMARY KEY,
  name varchar(20) NOT NULL
);

CREATE TABLE categories (
  category_id integer PRIMARY KEY,
  name varchar(20) NOT NULL,
  department_id integer NOT NULL REFERENCES departments
);

CREATE TABLE brands (
  brand_id integer PRIMARY KEY,
  name varchar(20) NOT NULL,
  is_own_label boolean NOT NULL
);

CREATE TABLE products (
  product_id integer PRIMARY KEY,
  sku varchar(12) NOT NULL UNIQUE,
  name varchar(40) NOT NULL,
  category_id integer NOT NULL REFERENCES categories,
  brand_id integer REFERENCES brands,
  colour varchar(10),
  grams integer,
  list_price decimal(8, 2) NOT NULL,
  unit_cost decimal(8, 2) NOT NULL
);

-- People

CREATE TABLE income_brackets (
  bracket_id integer PRIMARY KEY,
  floor_amount integer NOT NULL,
  ceiling_amount integer -- NULL for the top bracket
);

CREATE TABLE households (
  household_id integer PRIMARY KEY,
  adults integer NOT NULL,
  children integer,
  bracket_id integer REFERENCES income_brackets
);

CREATE TABLE customers (
  customer_id integer PRIMARY KEY,
  given_name varchar(20) NOT NULL,
  family_name varchar(20) NOT NULL,
  email varchar(60),
  born date,
  tier varchar(6), -- NULL outside the loyalty scheme
  town_id integer REFERENCES towns,
  household_id integer REFERENCES households,
  referred_by integer REFERENCES customers
);

CREATE TABLE agents (
  agent_id integer PRIMARY KEY,
  name varchar(30) NOT NULL,
  team varchar(10) NOT NULL
);

-- Trade

CREATE TABLE campaigns (
  campaign_id integer PRIMARY KEY,
  name varchar(30) NOT NULL,
  medium varchar(10) NOT NULL,
  first_day_id integer NOT NULL REFERENCES calendar,
  last_day_id integer NOT NULL REFERENCES calendar,
  budget decimal(10, 2)
);

CREATE TABLE carriers (
  carrier_id integer PRIMARY KEY,
  name varchar(20) NOT NULL,
  promised_days integer NOT NULL
);

CREATE TABLE return_reasons (
  reason_id integer PRIMARY KEY,
  label varchar(30) NOT NULL,
  is_our_fault boolean NOT NULL
);

CREATE TABLE shop_sales (
  receipt_no integer NOT NULL,
  line_no integer NOT NULL,
  day_id integer NOT NULL REFERENCES calendar,
  hour_no integer NOT NULL,
  shop_id integer NOT NULL REFERENCES shops,
  customer_id integer REFERENCES customers, -- NULL when no card was shown
  product_id integer NOT NULL REFERENCES products,
  campaign_id integer REFERENCES campaigns,
  quantity integer NOT NULL,
  discount decimal(8, 2),
  revenue decimal(10, 2) NOT NULL, -- after the discount
  cost decimal(10, 2) NOT NULL,
  PRIMARY KEY (receipt_no, line_no)
);

CREATE TABLE online_sales (
  order_no integer NOT NULL,
  line_no integer NOT NULL,
  day_id integer NOT NULL REFERENCES calendar,
  delivered_day_id integer REFERENCES calendar,
  device varchar(7),
  depot_id integer NOT NULL REFERENCES depots,
  carrier_id integer REFERENCES carriers,
  customer_id integer NOT NULL REFERENCES customers,
  product_id integer NOT NULL REFERENCES products,
  campaign_id integer REFERENCES campaigns,
  quantity integer NOT NULL,
  discount decimal(8, 2),
  revenue decimal(10, 2) NOT NULL,
  cost decimal(10, 2) NOT NULL,
  PRIMARY KEY (order_no, line_no)
);

CREATE TABLE phone_sales (
  order_no integer NOT NULL,
  line_no integer NOT NULL,
  day_id integer NOT NULL REFERENCES calendar,
  delivered_day_id integer REFERENCES calendar,
  agent_id integer REFERENCES agents,
  depot_id integer NOT NULL REFERENCES depots,
  carrier_id integer REFERENCES carriers,
  customer_id integer NOT NULL REFERENCES customers,
  product_id integer NOT NULL REFERENCES products,
  campaign_id integer REFERENCES campaigns,
  quantity integer NOT NULL,
  discount decimal(8, 2),
  revenue decimal(10, 2) NOT NULL,
  cost decimal(10, 2) NOT NULL,
  PRIMARY KEY (order_no, line_no)
);

CREATE TABLE shop_returns (
  receipt_no integer NOT NULL,
  line_no integer NOT NULL,
  day_id integer NOT NULL REFERENCES calendar,
  reason_id integer REFERENCES return_reasons,
  quantity integer NOT NULL,
  refund decimal(10, 2) NOT NULL,
  PRIMARY KEY (receipt_no, line_no),
  FOREIGN KEY (receipt_no, line_no) REFERENCES shop_sales
);

CREATE TABLE online_returns (
  order_no integer NOT NULL,
  line_no integer NOT NULL,
  day_id integer NOT NULL REFERENCES calendar,
  reason_id integer REFERENCES return_reasons,
  quantity integer NOT NULL,
  refund decimal(10, 2) NOT NULL,
  PRIMARY KEY (order_no, line_no),
  FOREIGN KEY (order_no, line_no) REFERENCES online_sales
);

CREATE TABLE phone_returns (
  order_no integer NOT NULL,
  line_no integer NOT NULL,
  day_id integer NOT NULL REFERENCES calendar,
  reason_id integer REFERENCES return_reasons,
  quantity integer NOT NULL,
  refund decimal(10, 2) NOT NULL,
  PRIMARY KEY (order_no, line_no),
  FOREIGN KEY (order_no, line_no) REFERENCES phone_sales
);

-- Counted on the first of each month of 2023.
CREATE TABLE stock_counts (
  day_id integer NOT NULL REFERENCES calendar,
  depot_id integer NOT NULL REFERENCES depots,
  product_id integer NOT NULL REFERENCES products,
  on_hand integer, -- NULL when the count was skipped
  PRIMARY KEY (day_id, depot_id, product_id)
);

CREATE VIEW all_sales AS
SELECT 'shop' AS channel, day_id, customer_id, product_id, campaign_id, quantity, discount, revenue, cost FROM shop_sales
UNION ALL
SELECT 'online', day_id, customer_id, product_id, campaign_id, quantity, discount, revenue, cost FROM online_sales
UNION ALL
SELECT 'phone', day_id, customer_id, product_id, campaign_id, quantity, discount, revenue, cost FROM phone_sales;

CREATE VIEW assortment AS
SELECT p.product_id, p.name AS product, p.list_price, c.name AS category, d.name AS department
FROM products p
JOIN categories c ON c.category_id = p.category_id
JOIN departments d ON d.department_id = c.department_id;

CREATE FUNCTION loyalty_points(amount decimal) RETURNS decimal LANGUAGE sql IMMUTABLE RETURN floor(amount * 0.2);
CREATE FUNCTION postage(grams integer) RETURNS decimal LANGUAGE sql IMMUTABLE RETURN 3.50 + grams * 0.002;

-- For the cases that show one rule or one check.

CREATE TABLE t (id integer NOT NULL, a integer, b integer, s varchar);
CREATE TABLE u (id integer NOT NULL, a integer, c integer);

CREATE FUNCTION udf(x bigint) RETURNS bigint LANGUAGE sql IMMUTABLE RETURN x;
