-- When in the day is each shop busy, on working days and at weekends?
SELECT sh.name, cal.weekday IN ('Sat', 'Sun') AS is_weekend,
  count(*) FILTER (WHERE s.hour_no < 12) AS morning,
  count(*) FILTER (WHERE s.hour_no BETWEEN 12 AND 16) AS afternoon,
  count(*) FILTER (WHERE s.hour_no > 16) AS evening
FROM shop_sales s, shops sh, calendar cal
WHERE s.shop_id = sh.shop_id AND s.day_id = cal.day_id AND NOT cal.is_holiday
GROUP BY 1, 2
ORDER BY 1, 2;
