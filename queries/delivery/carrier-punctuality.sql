-- How often does each carrier keep its promise, over both remote channels?
SELECT k.name, count(*) AS parcels,
  sum(CASE WHEN x.delivered_day_id - x.day_id <= k.promised_days THEN 1 ELSE 0 END) AS on_time,
  sum(CASE WHEN x.delivered_day_id - x.day_id > k.promised_days THEN 1 ELSE 0 END) AS late,
  count(*) FILTER (WHERE x.delivered_day_id IS NULL) AS undelivered
FROM (
  SELECT order_no, day_id, delivered_day_id, carrier_id FROM online_sales
  UNION
  SELECT order_no, day_id, delivered_day_id, carrier_id FROM phone_sales
) x
JOIN carriers k ON k.carrier_id = x.carrier_id
GROUP BY k.name
ORDER BY k.name;
