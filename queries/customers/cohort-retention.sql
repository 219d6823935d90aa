-- Of the customers who first ordered online in a quarter, how many ordered again in each later one?
WITH activity AS (
  SELECT DISTINCT o.customer_id, (cal.year_no - 2022) * 4 + cal.quarter_no AS period
  FROM online_sales o
  JOIN calendar cal ON cal.day_id = o.day_id
), cohorts AS (
  SELECT customer_id, min(period) AS first_period FROM activity GROUP BY customer_id
)
SELECT k.first_period, a.period - k.first_period AS quarters_later, count(*) AS active
FROM cohorts k
JOIN activity a ON a.customer_id = k.customer_id
GROUP BY k.first_period, a.period - k.first_period
ORDER BY 1, 2;
