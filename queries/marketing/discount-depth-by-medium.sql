-- How deep do discounts go under each medium? The report's template asks for revenue twice, under two names.
SELECT medium, sum(net_sales) AS net_sales, sum(turnover) AS turnover, round(max(depth), 2) AS deepest
FROM (
  SELECT m.medium, s.revenue AS net_sales, s.revenue AS turnover, s.discount / (s.revenue + s.discount) AS depth
  FROM shop_sales s
  JOIN campaigns m ON m.campaign_id = s.campaign_id
) lines
GROUP BY medium
ORDER BY medium;
