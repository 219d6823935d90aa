-- Which towns without a shop spend most online?
SELECT tw.name, tw.population, sum(o.revenue) AS online_revenue
FROM towns tw
JOIN customers c ON c.town_id = tw.town_id
JOIN online_sales o ON o.customer_id = c.customer_id
WHERE NOT EXISTS (SELECT 1 FROM shops sh WHERE sh.town_id = tw.town_id)
GROUP BY tw.name, tw.population
ORDER BY online_revenue DESC, tw.name
LIMIT 5;
