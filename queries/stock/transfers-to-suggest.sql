-- At the latest count, where could a depot that is nearly out get a product from one that has plenty?
WITH latest AS (
  SELECT k.product_id, d.name AS depot, k.on_hand
  FROM stock_counts k
  JOIN depots d USING (depot_id)
  WHERE k.day_id = (SELECT max(day_id) FROM stock_counts)
)
SELECT p.sku, donor.depot AS from_depot, needy.depot AS to_depot, (donor.on_hand - needy.on_hand) / 2 AS units
FROM latest needy
JOIN latest donor ON donor.product_id = needy.product_id
JOIN products p ON p.product_id = needy.product_id
WHERE needy.on_hand < 5 AND donor.on_hand > 30
ORDER BY p.sku, from_depot, to_depot;
