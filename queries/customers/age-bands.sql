-- How old are the customers of each region?
SELECT r.name AS region,
  CASE
    WHEN c.born IS NULL THEN 'unknown'
    ELSE CASE
      WHEN 2024 - extract(year FROM c.born) < 35 THEN 'under 35'
      WHEN 2024 - extract(year FROM c.born) < 55 THEN '35 to 54'
      ELSE '55 and over'
    END
  END AS age_band,
  count(*) AS head_count
FROM customers c
LEFT JOIN towns tw ON tw.town_id = c.town_id
LEFT JOIN regions r ON r.region_id = tw.region_id
GROUP BY 1, 2
ORDER BY 1, 2;
