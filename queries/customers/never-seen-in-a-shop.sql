-- Which customers with a Coast address have never shown their card in a shop?
SELECT DISTINCT c.customer_id, c.family_name, tw.name AS town
FROM customers c
LEFT JOIN towns tw ON tw.town_id = c.town_id
LEFT JOIN regions r ON r.region_id = tw.region_id
WHERE r.name = 'Coast'
  AND c.customer_id NOT IN (SELECT customer_id FROM shop_sales WHERE customer_id IS NOT NULL)
ORDER BY c.customer_id;
