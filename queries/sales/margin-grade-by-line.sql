-- How much discounted online revenue comes at a loss, at a thin margin and at a healthy one?
SELECT grade, count(*) AS line_count, sum(revenue) AS revenue
FROM (
  SELECT revenue,
    CASE
      WHEN discount > 0 THEN
        CASE
          WHEN (revenue - cost) / revenue < 0 THEN 'loss'
          WHEN (revenue - cost) / revenue < 0.15 THEN 'thin'
          ELSE 'healthy'
        END
      ELSE 'full price'
    END AS grade
  FROM online_sales
) graded
GROUP BY grade
ORDER BY grade;
