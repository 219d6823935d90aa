-- Whose referrals have brought in most revenue?
SELECT sponsor.customer_id, sponsor.family_name, count(DISTINCT friend.customer_id) AS friends, sum(s.revenue) AS revenue,
  count(DISTINCT s.customer_id) AS friends_who_bought
FROM customers sponsor
JOIN customers friend ON friend.referred_by = sponsor.customer_id
JOIN all_sales s ON s.customer_id = friend.customer_id
GROUP BY sponsor.customer_id, sponsor.family_name
ORDER BY revenue DESC, sponsor.customer_id
LIMIT 10;
