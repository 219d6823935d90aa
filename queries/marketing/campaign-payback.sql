-- How much margin did each campaign bring for each unit of its budget?
SELECT m.name, m.budget, sum(s.revenue - s.cost) AS margin, sum(s.discount) AS given_away,
  CASE WHEN m.budget > 0 THEN round(sum(s.revenue - s.cost) / m.budget, 2) END AS payback
FROM campaigns m
LEFT JOIN all_sales s ON s.campaign_id = m.campaign_id
GROUP BY m.name, m.budget
ORDER BY payback DESC NULLS LAST, m.name;
