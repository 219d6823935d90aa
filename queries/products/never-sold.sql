-- Which products has no channel ever sold?
SELECT p.sku, p.name
FROM products p
WHERE p.product_id IN (
  SELECT product_id FROM products
  EXCEPT
  (SELECT product_id FROM shop_sales UNION (SELECT product_id FROM online_sales UNION SELECT product_id FROM phone_sales))
)
ORDER BY p.sku;
