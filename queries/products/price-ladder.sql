-- In which price band does each department sell its units?
SELECT a.department, band.label, sum(o.quantity) AS units
FROM online_sales o, (VALUES ('budget', 0, 50), ('middle', 50, 150), ('premium', 150, 1000)) AS band (label, low, high), assortment a
WHERE a.list_price >= band.low AND a.list_price < band.high AND a.product_id = o.product_id
GROUP BY a.department, band.label
ORDER BY a.department, band.label;
