-- Which loyalty members bought in 2022 but not since the spring of 2023?
SELECT c.customer_id, c.given_name || ' ' || c.family_name AS full_name, c.tier
FROM customers c
WHERE c.tier IS NOT NULL
  AND EXISTS (
    SELECT 1 FROM all_sales s JOIN calendar cal USING (day_id) WHERE s.customer_id = c.customer_id AND cal.year_no = 2022
  )
  AND NOT EXISTS (
    SELECT 1 FROM all_sales s JOIN calendar cal USING (day_id)
    WHERE s.customer_id = c.customer_id AND cal.on_date >= DATE '2023-06-01'
  )
ORDER BY c.customer_id;
