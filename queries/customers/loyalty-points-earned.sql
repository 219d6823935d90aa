-- How many points has each tier earned in the shops, where gold earns a capped bonus on top?
SELECT c.tier,
  sum(CASE
    WHEN c.tier = 'gold' THEN loyalty_points(s.revenue) + least(loyalty_points(s.revenue), 50)
    WHEN c.tier IS NOT NULL THEN loyalty_points(s.revenue)
    ELSE 0
  END) AS points
FROM shop_sales s
JOIN customers c ON c.customer_id = s.customer_id
GROUP BY c.tier
ORDER BY c.tier;
