-- Did the shops take more a day during each email campaign than in the four weeks before it?
WITH daily AS (
  SELECT day_id, sum(revenue) AS revenue FROM shop_sales GROUP BY day_id
)
SELECT m.name,
  (SELECT round(avg(d.revenue), 2) FROM daily d WHERE d.day_id BETWEEN m.first_day_id - 28 AND m.first_day_id - 1) AS before_it,
  (SELECT round(avg(d.revenue), 2) FROM daily d WHERE d.day_id BETWEEN m.first_day_id AND m.last_day_id) AS during_it
FROM campaigns m
WHERE m.medium = 'email'
ORDER BY m.first_day_id;
