-- Which online orders arrived after a later order by the same customer?
SELECT DISTINCT o.order_no, o.customer_id
FROM online_sales o
WHERE EXISTS (
  SELECT 1 FROM online_sales later
  WHERE later.customer_id = o.customer_id AND later.order_no > o.order_no AND later.delivered_day_id < o.delivered_day_id
)
ORDER BY o.order_no;
