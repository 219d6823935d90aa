-- What share of each quarter's revenue does each channel bring?
SELECT cal.year_no, cal.quarter_no, s.channel, sum(s.revenue) AS revenue,
  round(100 * sum(s.revenue) / sum(sum(s.revenue)) OVER (PARTITION BY cal.year_no, cal.quarter_no), 1) AS share
FROM all_sales s
NATURAL JOIN calendar cal
GROUP BY cal.year_no, cal.quarter_no, s.channel
ORDER BY cal.year_no, cal.quarter_no, s.channel;
