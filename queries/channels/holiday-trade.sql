-- What does each channel take on public holidays, per category? The saved report sorts its source needlessly.
SELECT s.channel, a.category, sum(s.revenue) AS revenue
FROM (SELECT * FROM all_sales ORDER BY day_id) s
JOIN assortment a ON a.product_id = s.product_id
WHERE 1 = 1 AND s.day_id IN (SELECT day_id FROM calendar WHERE is_holiday = true)
GROUP BY s.channel, a.category
ORDER BY s.channel, a.category;
