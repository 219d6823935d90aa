-- What is the four-week moving average of shop takings, and the change from the week before?
SELECT cal.week_index, sum(s.revenue) AS takings,
  round(avg(sum(s.revenue)) OVER (ORDER BY cal.week_index ROWS BETWEEN 3 PRECEDING AND CURRENT ROW), 2) AS smoothed,
  sum(s.revenue) - lag(sum(s.revenue)) OVER (ORDER BY cal.week_index) AS change
FROM shop_sales s, calendar cal
WHERE cal.day_id = s.day_id AND cal.year_no = 2023 AND cal.quarter_no IN (2, 3)
GROUP BY cal.week_index
ORDER BY cal.week_index;
