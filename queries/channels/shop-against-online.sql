-- Product by product, how do units in the shops compare with units online, including what only one of them sells?
SELECT coalesce(s.product_id, o.product_id) AS product_id, s.units AS in_shops, o.units AS online,
  coalesce(s.units, 0) - coalesce(o.units, 0) AS difference
FROM (SELECT product_id, sum(quantity) AS units FROM shop_sales GROUP BY product_id) s
FULL JOIN (SELECT product_id, sum(quantity) AS units FROM online_sales GROUP BY product_id) o ON o.product_id = s.product_id
ORDER BY 1;
