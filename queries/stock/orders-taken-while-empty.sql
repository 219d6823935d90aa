-- Which online orders went to a depot that had counted none of the product at the start of that month?
SELECT o.order_no, p.name AS product, d.name AS depot, ordered.on_date
FROM stock_counts k
JOIN calendar counted ON counted.day_id = k.day_id
JOIN online_sales o ON o.product_id = k.product_id AND o.depot_id = k.depot_id
JOIN calendar ordered ON ordered.day_id = o.day_id AND ordered.month_index = counted.month_index
JOIN products p ON p.product_id = k.product_id
JOIN depots d ON d.depot_id = k.depot_id
WHERE k.on_hand = 0 AND counted.month_index BETWEEN 16 AND 21
ORDER BY o.order_no, product;
