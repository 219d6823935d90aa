-- How are shop receipts spread over small, medium and large baskets?
SELECT CASE WHEN total < 100 THEN 'small' WHEN total < 500 THEN 'medium' ELSE 'large' END AS band,
  count(*) AS receipts, round(avg(line_count), 2) AS lines_per_receipt, sum(total) AS revenue
FROM (SELECT receipt_no, sum(revenue) AS total, count(*) AS line_count, max(hour_no) AS hour_no FROM shop_sales GROUP BY receipt_no) baskets
GROUP BY 1
ORDER BY revenue DESC;
