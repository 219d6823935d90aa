-- How well do the gift guide's three themes sell online in the last quarter of a year?
SELECT p.name, p.colour, p.list_price, sum(o.quantity) AS units
FROM online_sales o, products p, categories c, calendar cal
WHERE cal.day_id = o.day_id AND cal.quarter_no = 4
  AND (
    (o.product_id = p.product_id AND p.category_id = c.category_id AND c.name = 'Socks' AND p.list_price < 25)
    OR (o.product_id = p.product_id AND p.category_id = c.category_id AND c.name = 'Stoves' AND p.grams < 500)
    OR (o.product_id = p.product_id AND p.category_id = c.category_id AND c.name = 'Jackets' AND p.colour IN ('red', 'green'))
  )
GROUP BY p.name, p.colour, p.list_price
ORDER BY units DESC, p.name;
