-- Which were the three best and the three worst weeks for remote orders?
SELECT 'best' AS verdict, week_index, revenue
FROM (
  SELECT cal.week_index, sum(s.revenue) AS revenue
  FROM all_sales s JOIN calendar cal ON cal.day_id = s.day_id
  WHERE s.channel IN ('online', 'phone')
  GROUP BY cal.week_index
  ORDER BY revenue DESC, cal.week_index
  LIMIT 3
) best
UNION ALL
SELECT 'worst', week_index, revenue
FROM (
  SELECT cal.week_index, sum(s.revenue) AS revenue
  FROM all_sales s JOIN calendar cal ON cal.day_id = s.day_id
  WHERE s.channel IN ('online', 'phone')
  GROUP BY cal.week_index
  ORDER BY revenue, cal.week_index
  LIMIT 3
) worst
ORDER BY verdict, revenue, week_index;
