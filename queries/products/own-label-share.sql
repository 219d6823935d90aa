-- What share of each department's margin comes from our own labels?
SELECT a.department, sum(s.revenue - s.cost) AS margin,
  round(100 * sum(CASE WHEN b.is_own_label THEN s.revenue - s.cost ELSE 0 END) / sum(s.revenue - s.cost), 1) AS own_percent
FROM all_sales s
JOIN assortment a ON a.product_id = s.product_id
JOIN products p ON p.product_id = s.product_id
LEFT JOIN brands b ON b.brand_id = p.brand_id
GROUP BY a.department
ORDER BY a.department;
