-- How much of the revenue comes from each quartile of known customers?
WITH spend AS (
  SELECT customer_id, sum(revenue) AS total FROM all_sales WHERE customer_id IS NOT NULL GROUP BY customer_id
), banded AS (
  SELECT total, ntile(4) OVER (ORDER BY total DESC, customer_id) AS quartile FROM spend
)
SELECT quartile, count(*) AS head_count, sum(total) AS revenue,
  round(100 * sum(total) / sum(sum(total)) OVER (), 1) AS percent_of_all
FROM banded
GROUP BY quartile
ORDER BY quartile;
