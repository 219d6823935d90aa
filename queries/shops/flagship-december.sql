-- What did the flagship shop sell and refund on each day of the run-up to Christmas 2023?
SELECT sold.day_id, sold.revenue, coalesce(back.refund, 0) AS refund
FROM (SELECT shop_id, day_id, sum(revenue) AS revenue FROM shop_sales GROUP BY shop_id, day_id) sold
LEFT JOIN (
  SELECT s.shop_id, r.day_id, sum(r.refund) AS refund
  FROM shop_returns r
  JOIN shop_sales s USING (receipt_no, line_no)
  GROUP BY s.shop_id, r.day_id
) back ON back.shop_id = sold.shop_id AND back.day_id = sold.day_id
WHERE sold.shop_id = 1 AND sold.day_id BETWEEN 700 AND 723
ORDER BY sold.day_id;
