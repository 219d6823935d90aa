-- On which trading days of 2023 had online revenue for the year not yet reached 20,000?
SELECT on_date, takings, so_far
FROM (
  SELECT cal.year_no, cal.on_date, sum(o.revenue) AS takings,
    sum(sum(o.revenue)) OVER (PARTITION BY cal.year_no ORDER BY cal.on_date) AS so_far
  FROM online_sales o
  JOIN calendar cal ON cal.day_id = o.day_id
  GROUP BY cal.year_no, cal.on_date
) daily
WHERE year_no = 2023 AND so_far < 20000
ORDER BY on_date;
