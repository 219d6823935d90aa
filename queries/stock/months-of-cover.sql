-- For how many months would each product's average stock last, at the rate that depots shipped it in 2023?
WITH shipped AS (
  SELECT s.product_id, sum(s.quantity) AS units
  FROM all_sales s
  JOIN calendar cal USING (day_id)
  WHERE s.channel <> 'shop' AND cal.year_no = 2023
  GROUP BY s.product_id
), held AS (
  SELECT product_id, sum(on_hand) AS units FROM stock_counts GROUP BY product_id
)
SELECT p.sku,
  CASE
    WHEN shipped.units > 0 THEN
      CASE WHEN round(1.0 * held.units / shipped.units, 1) < 60 THEN round(1.0 * held.units / shipped.units, 1) ELSE 60 END
  END AS months_of_cover
FROM products p
JOIN held ON held.product_id = p.product_id
LEFT JOIN shipped ON shipped.product_id = p.product_id
ORDER BY months_of_cover, p.sku
LIMIT 20;
