-- Who at least doubled their spending from 2022 to 2023, starting from 500 or more?
WITH yearly AS (
  SELECT s.customer_id, cal.year_no, sum(s.revenue) AS total
  FROM all_sales s, calendar cal
  WHERE cal.day_id = s.day_id
  GROUP BY s.customer_id, cal.year_no
)
SELECT c.customer_id, c.family_name, earlier.total AS in_2022, later.total AS in_2023
FROM yearly earlier, yearly later, customers c
WHERE earlier.year_no = 2022 AND later.year_no = 2023
  AND earlier.customer_id = c.customer_id AND later.customer_id = c.customer_id
  AND earlier.total >= 500 AND later.total / earlier.total >= 2
ORDER BY in_2023 DESC, c.customer_id
LIMIT 15;
