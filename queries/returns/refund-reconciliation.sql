-- Do the returns ledger and the sales ledger agree on how many orders had a refund, and on their range?
SELECT cal.year_no, cal.quarter_no,
  count(DISTINCT r.order_no) AS in_returns, count(DISTINCT o.order_no) AS in_sales,
  max(r.order_no) AS last_in_returns, max(o.order_no) AS last_in_sales, sum(r.refund) AS refunded
FROM online_returns r
JOIN online_sales o ON o.order_no = r.order_no AND o.line_no = r.line_no
JOIN calendar cal ON cal.day_id = r.day_id
GROUP BY cal.year_no, cal.quarter_no
ORDER BY cal.year_no, cal.quarter_no;
