-- What was the stock of each depot and department worth at cost on the first of December 2023?
SELECT d.name AS depot, a.department, sum(k.on_hand * p.unit_cost) AS value_at_cost
FROM stock_counts k, depots d, products p, assortment a, calendar cal
WHERE k.depot_id = d.depot_id AND k.product_id = p.product_id AND a.product_id = p.product_id
  AND k.day_id = cal.day_id AND cal.on_date = DATE '2023-12-01'
GROUP BY ROLLUP (d.name, a.department)
ORDER BY depot, a.department;
