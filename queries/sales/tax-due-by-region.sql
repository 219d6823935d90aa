-- How much tax do the shops of each region owe for 2023, and what is left after it?
SELECT r.name AS region, round(sum(s.revenue * r.tax_rate), 2) AS tax,
  round(sum(s.revenue - s.revenue * r.tax_rate), 2) AS net, round(max(s.revenue * r.tax_rate), 2) AS largest_tax_line
FROM regions r, towns tw, shops sh, shop_sales s, calendar cal
WHERE r.region_id = tw.region_id AND tw.town_id = sh.town_id AND sh.shop_id = s.shop_id AND s.day_id = cal.day_id
  AND extract(year FROM cal.on_date) = 2023
GROUP BY r.name
ORDER BY region;
