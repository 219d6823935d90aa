-- Who ordered by phone in 2022, stopped in 2023, and now orders online?
WITH channel_years AS (
  SELECT DISTINCT s.customer_id, s.channel, cal.year_no FROM all_sales s JOIN calendar cal ON cal.day_id = s.day_id
)
(
  SELECT customer_id FROM channel_years WHERE channel = 'phone' AND year_no = 2022
  EXCEPT
  SELECT customer_id FROM channel_years WHERE channel = 'phone' AND year_no = 2023
)
INTERSECT
SELECT customer_id FROM channel_years WHERE channel = 'online' AND year_no = 2023
ORDER BY customer_id;
