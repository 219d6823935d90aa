-- On which days of March 2023 did nobody order online?
SELECT cal.on_date, cal.weekday
FROM calendar cal
WHERE cal.year_no = 2023 AND cal.month_no = 3
  AND cal.day_id NOT IN (SELECT day_id FROM online_sales)
ORDER BY cal.on_date;
