-- What would each shop have kept, had it charged a tenth of the refund, at least 5, on returns after a fortnight?
SELECT sh.name, count(*) AS returned_lines,
  sum(CASE
    WHEN r.day_id - s.day_id > 14 THEN CASE WHEN round(r.refund * 0.1, 2) > 5 THEN round(r.refund * 0.1, 2) ELSE 5 END
    ELSE 0
  END) AS fees
FROM shop_returns r
JOIN shop_sales s ON s.receipt_no = r.receipt_no AND s.line_no = r.line_no
JOIN shops sh ON sh.shop_id = s.shop_id
GROUP BY sh.name
ORDER BY sh.name;
