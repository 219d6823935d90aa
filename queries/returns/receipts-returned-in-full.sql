-- On which shop receipts did every line come back?
SELECT s.receipt_no, sum(s.revenue) AS revenue
FROM shop_sales s
WHERE NOT EXISTS (
  SELECT 1
  FROM shop_sales sibling
  WHERE sibling.receipt_no = s.receipt_no
    AND NOT EXISTS (SELECT 1 FROM shop_returns r WHERE r.receipt_no = sibling.receipt_no AND r.line_no = sibling.line_no)
)
GROUP BY s.receipt_no
ORDER BY revenue DESC, s.receipt_no
LIMIT 20;
