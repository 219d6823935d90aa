-- How much do two target audiences spend online: gold members on phones, and large families on laptops or tablets?
SELECT c.tier, o.device, count(*) AS line_count, sum(o.revenue) AS revenue
FROM online_sales o
JOIN customers c ON c.customer_id = o.customer_id
JOIN households h ON h.household_id = c.household_id
WHERE (c.tier = 'gold' AND o.device = 'phone' AND h.adults <= 2)
  OR (c.tier IN ('bronze', 'silver') AND o.device IN ('laptop', 'tablet') AND h.children >= 2)
GROUP BY c.tier, o.device
ORDER BY c.tier, o.device;
