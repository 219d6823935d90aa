-- Which pairs of products share a shop receipt most often?
SELECT one.name AS product, other.name AS bought_with, count(*) AS receipts
FROM shop_sales x
JOIN shop_sales y ON y.receipt_no = x.receipt_no AND y.product_id > x.product_id
JOIN products one ON one.product_id = x.product_id
JOIN products other ON other.product_id = y.product_id
GROUP BY one.name, other.name
HAVING count(*) >= 3
ORDER BY receipts DESC, product, bought_with
LIMIT 10;
