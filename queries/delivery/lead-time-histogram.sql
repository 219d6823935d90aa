-- How many online lines arrive after one day, two days, and so on up to a fortnight?
SELECT waited.days, count(o.order_no) AS line_count
FROM generate_series(1, 14) AS waited (days)
LEFT JOIN online_sales o ON o.delivered_day_id - o.day_id = waited.days
GROUP BY waited.days
ORDER BY waited.days;
