-- How many members did each campaign reach online, by the order lines and by the member file?
SELECT m.name, count(DISTINCT o.customer_id) AS buyers, count(DISTINCT c.customer_id) AS members,
  count(DISTINCT c.household_id) AS homes
FROM campaigns m, online_sales o, customers c
WHERE o.campaign_id = m.campaign_id AND o.customer_id = c.customer_id AND c.tier IS NOT NULL
GROUP BY m.name
ORDER BY m.name;
