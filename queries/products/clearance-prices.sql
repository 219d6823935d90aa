-- What would each well-stocked product cost in a clearance that takes 30% off but never goes below cost?
SELECT p.sku, p.list_price,
  CASE
    WHEN stock.units > 60 THEN
      CASE WHEN round(p.list_price * 0.7, 2) > p.unit_cost THEN round(p.list_price * 0.7, 2) ELSE p.unit_cost END
    ELSE p.list_price
  END AS clearance_price
FROM products p
JOIN (
  SELECT product_id, sum(on_hand) AS units FROM stock_counts
  WHERE day_id = (SELECT max(day_id) FROM stock_counts)
  GROUP BY product_id
) stock ON stock.product_id = p.product_id
ORDER BY p.sku;
