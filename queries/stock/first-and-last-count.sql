-- How did each depot's total move between its first and last count, and where was its low point?
SELECT DISTINCT d.name,
  first_value(totals.units) OVER history AS opening,
  last_value(totals.units) OVER history AS closing,
  min(totals.units) OVER history AS lowest
FROM (SELECT depot_id, day_id, sum(on_hand) AS units FROM stock_counts GROUP BY depot_id, day_id) totals
JOIN depots d USING (depot_id)
WINDOW history AS (PARTITION BY d.name ORDER BY totals.day_id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
ORDER BY d.name;
