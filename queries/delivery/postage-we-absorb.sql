-- What does free delivery on online lines of 100 or more cost each depot, with a surcharge on postage above 8?
SELECT d.name,
  round(sum(CASE
    WHEN o.revenue >= 100 THEN postage(p.grams * o.quantity) + greatest(postage(p.grams * o.quantity) - 8, 0) * 0.5
    ELSE 0
  END), 2) AS absorbed
FROM online_sales o
JOIN products p ON p.product_id = o.product_id
JOIN depots d ON d.depot_id = o.depot_id
WHERE p.grams IS NOT NULL
GROUP BY d.name
ORDER BY d.name;
