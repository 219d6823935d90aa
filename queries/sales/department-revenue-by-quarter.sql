-- How much did each department take in the shops, quarter by quarter, in 2023?
SELECT d.name AS department, cal.quarter_no, sum(s.revenue) AS revenue, sum(s.quantity) AS units
FROM departments d, calendar cal, categories c, shop_sales s, products p
WHERE s.day_id = cal.day_id
  AND s.product_id = p.product_id
  AND p.category_id = c.category_id
  AND c.department_id = d.department_id
  AND cal.year_no = 2023
GROUP BY d.name, cal.quarter_no
ORDER BY department, cal.quarter_no;
