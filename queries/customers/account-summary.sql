-- For each gold member, how many remote orders are there, and when was the last shop visit?
SELECT c.customer_id, c.family_name,
  (SELECT tw.name FROM towns tw WHERE tw.town_id = c.town_id) AS town,
  (SELECT count(DISTINCT o.order_no) FROM online_sales o WHERE o.customer_id = c.customer_id) AS online_orders,
  (SELECT count(DISTINCT p.order_no) FROM phone_sales p WHERE p.customer_id = c.customer_id) AS phone_orders,
  (SELECT max(cal.on_date) FROM shop_sales s, calendar cal WHERE cal.day_id = s.day_id AND s.customer_id = c.customer_id) AS last_visit
FROM customers c
WHERE c.tier = 'gold'
ORDER BY c.customer_id;
