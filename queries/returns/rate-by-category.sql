-- What share of the units sold online comes back, by category?
SELECT a.category, sum(o.quantity) AS sold, coalesce(sum(r.quantity), 0) AS returned,
  round(100.0 * coalesce(sum(r.quantity), 0) / sum(o.quantity), 1) AS percent_returned
FROM online_sales o
LEFT JOIN online_returns r ON r.order_no = o.order_no AND r.line_no = o.line_no
JOIN assortment a ON a.product_id = o.product_id
GROUP BY a.category
ORDER BY percent_returned DESC, a.category;
