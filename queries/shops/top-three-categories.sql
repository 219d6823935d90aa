-- What are each shop's three strongest categories?
SELECT shop, category, revenue, place
FROM (
  SELECT sh.name AS shop, a.category, sum(s.revenue) AS revenue,
    row_number() OVER (PARTITION BY sh.name ORDER BY sum(s.revenue) DESC, a.category) AS place
  FROM shop_sales s
  JOIN shops sh ON sh.shop_id = s.shop_id
  JOIN assortment a ON a.product_id = s.product_id
  GROUP BY sh.name, a.category
) ranked
WHERE place <= 3
ORDER BY shop, place;
