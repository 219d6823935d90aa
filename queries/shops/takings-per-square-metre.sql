-- Which shops use their floor space and staff best?
SELECT sh.name, round(sum(s.revenue) / sh.floor_area, 2) AS per_square_metre,
  round(sum(s.revenue) / sh.staff, 2) AS per_head,
  rank() OVER (ORDER BY sum(s.revenue) / sh.floor_area DESC) AS place
FROM shops sh
JOIN shop_sales s ON s.shop_id = sh.shop_id
GROUP BY sh.name, sh.floor_area, sh.staff
ORDER BY place, sh.name;
