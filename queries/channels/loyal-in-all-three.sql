-- Which customers used all three channels in 2023?
SELECT c.customer_id, c.given_name, c.family_name
FROM customers c
JOIN (
  SELECT customer_id FROM shop_sales WHERE day_id > 365
  INTERSECT
  SELECT customer_id FROM online_sales WHERE day_id > 365
  INTERSECT
  SELECT customer_id FROM phone_sales WHERE day_id > 365
) everywhere USING (customer_id)
ORDER BY c.customer_id;
