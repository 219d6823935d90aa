-- For each depot, how many counted products are in the product file, and how many counts were skipped?
SELECT k.depot_id, count(DISTINCT k.product_id) AS counted, count(DISTINCT p.product_id) AS on_file,
  count(*) - count(k.on_hand) AS skipped, count(*) AS sheet_lines
FROM stock_counts k
JOIN products p ON p.product_id = k.product_id
GROUP BY k.depot_id
ORDER BY k.depot_id;
