-- Which months came within a fifth of the best month that the shops ever had?
WITH takings AS (
  SELECT cal.month_index, min(cal.on_date) AS first_sale, sum(s.revenue) AS revenue
  FROM shop_sales s
  JOIN calendar cal USING (day_id)
  GROUP BY cal.month_index
)
SELECT CAST(date_trunc('month', first_sale) AS date) AS month_start, revenue
FROM takings
WHERE revenue >= 0.8 * (SELECT max(revenue) FROM takings)
ORDER BY month_start;
