-- Which brands refund a larger share of their shop revenue than the range as a whole?
WITH by_brand AS (
  SELECT p.brand_id, sum(s.revenue) AS revenue, sum(r.refund) AS refunded
  FROM shop_sales s
  JOIN products p ON p.product_id = s.product_id
  LEFT JOIN shop_returns r ON r.receipt_no = s.receipt_no AND r.line_no = s.line_no
  GROUP BY p.brand_id
)
SELECT b.name, round(100 * x.refunded / x.revenue, 1) AS percent_refunded
FROM by_brand x
JOIN brands b ON b.brand_id = x.brand_id
CROSS JOIN (SELECT sum(refunded) AS refunded, sum(revenue) AS revenue FROM by_brand) overall
WHERE x.refunded * overall.revenue > overall.refunded * x.revenue
ORDER BY percent_refunded DESC, b.name;
