-- How did each month of 2023 compare with the same month of 2022?
WITH monthly AS (
  SELECT cal.year_no, cal.month_no, sum(s.revenue) AS revenue
  FROM all_sales s
  JOIN calendar cal ON cal.day_id = s.day_id
  GROUP BY cal.year_no, cal.month_no
)
SELECT recent.month_no, earlier.revenue AS in_2022, recent.revenue AS in_2023,
  round(100 * (recent.revenue - earlier.revenue) / nullif(earlier.revenue, 0), 1) AS growth_percent
FROM monthly recent
JOIN monthly earlier ON earlier.month_no = recent.month_no
WHERE recent.year_no = 2023 AND earlier.year_no = 2022
ORDER BY recent.month_no;
