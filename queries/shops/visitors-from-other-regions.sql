-- How much does each shop take from customers who live in another region?
SELECT sh.name AS shop, home_region.name AS visitors_from, count(DISTINCT c.customer_id) AS visitors, sum(s.revenue) AS revenue
FROM regions home_region, towns home, towns site, customers c, shops sh, shop_sales s
WHERE s.customer_id = c.customer_id
  AND s.shop_id = sh.shop_id
  AND c.town_id = home.town_id
  AND sh.town_id = site.town_id
  AND home.region_id = home_region.region_id
  AND home.region_id <> site.region_id
GROUP BY sh.name, home_region.name
ORDER BY revenue DESC, shop, visitors_from
LIMIT 12;
