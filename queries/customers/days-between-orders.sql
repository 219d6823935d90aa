-- How long does each tier wait between online orders?
WITH orders AS (
  SELECT DISTINCT customer_id, order_no, day_id FROM online_sales
), gaps AS (
  SELECT customer_id, lead(day_id) OVER (PARTITION BY customer_id ORDER BY day_id, order_no) - day_id AS gap FROM orders
)
SELECT coalesce(c.tier, 'none') AS tier, count(g.gap) AS repeat_orders, round(avg(g.gap), 1) AS mean_days, max(g.gap) AS longest
FROM gaps g
JOIN customers c USING (customer_id)
GROUP BY coalesce(c.tier, 'none')
ORDER BY 1;
