-- Which carriers does each depot use for phone orders, by the order lines and by the carrier file?
SELECT p.depot_id, count(DISTINCT p.carrier_id) AS on_orders, count(DISTINCT k.carrier_id) AS on_file,
  max(k.promised_days) AS slowest_promise, sum(p.quantity) AS units
FROM phone_sales p
JOIN carriers k ON k.carrier_id = p.carrier_id
GROUP BY p.depot_id
ORDER BY p.depot_id;
