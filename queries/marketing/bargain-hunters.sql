-- Which customers made at least half of their purchases under a campaign?
SELECT c.customer_id, c.family_name, count(*) AS line_count, count(s.campaign_id) AS on_offer
FROM customers c
JOIN all_sales s ON s.customer_id = c.customer_id
GROUP BY c.customer_id, c.family_name
HAVING count(*) >= 5 AND 2 * count(s.campaign_id) >= count(*)
ORDER BY on_offer DESC, c.customer_id
LIMIT 15;
