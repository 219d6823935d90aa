-- At each shop, what share of the lines are sold to someone who shows a card? The dashboard asks for both copies of the key.
SELECT sh.shop_id, s.shop_id AS till_shop_id, sh.name, round(100.0 * count(s.customer_id) / count(*), 1) AS card_percent,
  count(DISTINCT s.customer_id) AS card_holders, count(*) AS line_count
FROM shops sh
JOIN shop_sales s ON s.shop_id = sh.shop_id
GROUP BY sh.shop_id, s.shop_id, sh.name
ORDER BY sh.shop_id;
