-- Which products make up the first 70% of revenue, the next 20%, and the tail?
WITH earned AS (
  SELECT product_id, sum(revenue) AS revenue FROM all_sales GROUP BY product_id
), cumulative AS (
  SELECT revenue, sum(revenue) OVER (ORDER BY revenue DESC, product_id) AS so_far, sum(revenue) OVER () AS total FROM earned
)
SELECT CASE WHEN so_far <= 0.7 * total THEN 'A' WHEN so_far <= 0.9 * total THEN 'B' ELSE 'C' END AS class,
  count(*) AS product_count, sum(revenue) AS revenue
FROM cumulative
GROUP BY 1
ORDER BY 1;
