-- Which ten products earned most over all channels in the summer of 2023?
SELECT a.product, a.category, sum(s.revenue) AS revenue
FROM all_sales s
JOIN assortment a ON a.product_id = s.product_id
JOIN calendar cal ON cal.day_id = s.day_id
WHERE cal.on_date BETWEEN DATE '2023-06-01' AND DATE '2023-06-01' + INTERVAL '3 months'
GROUP BY a.product, a.category
ORDER BY revenue DESC, a.product
LIMIT 10;
