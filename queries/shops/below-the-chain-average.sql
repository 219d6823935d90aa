-- Which shops' average receipt is below the average over all shops?
SELECT sh.name, round(avg(baskets.total), 2) AS average_receipt
FROM (SELECT shop_id, receipt_no, sum(revenue) AS total FROM shop_sales GROUP BY shop_id, receipt_no) baskets
JOIN shops sh ON sh.shop_id = baskets.shop_id
GROUP BY sh.name
HAVING avg(baskets.total) < (
  SELECT avg(total)
  FROM (SELECT shop_id, receipt_no, sum(revenue) AS total FROM shop_sales GROUP BY shop_id, receipt_no) baskets
)
ORDER BY sh.name;
