-- What do the shops take, with subtotals by town and region?
SELECT r.name AS region, tw.name AS town, sh.name AS shop, grouping(r.name, tw.name, sh.name) AS depth,
  sum(s.revenue) AS revenue, count(DISTINCT s.receipt_no) AS receipts
FROM shop_sales s
JOIN shops sh USING (shop_id)
JOIN towns tw USING (town_id)
JOIN regions r USING (region_id)
GROUP BY ROLLUP (r.name, tw.name, sh.name)
ORDER BY region NULLS FIRST, town NULLS FIRST, shop NULLS FIRST;
