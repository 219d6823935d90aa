-- Which products' stock varies least from count to count at the Dockside depot?
SELECT p.name, round(avg(k.on_hand), 1) AS mean, round(CAST(stddev_samp(k.on_hand) AS decimal(12, 4)), 1) AS spread
FROM stock_counts k
JOIN products p USING (product_id)
WHERE k.depot_id IN (SELECT depot_id FROM depots WHERE name = 'Dockside')
GROUP BY p.name
HAVING count(k.on_hand) >= 10
ORDER BY spread, p.name
LIMIT 8;
