-- After returning something online, who bought another product of that category in a shop within three months?
SELECT c.customer_id, c.family_name, sent_back.name AS returned, replacement.name AS bought, s.day_id - r.day_id AS days_later
FROM customers c, products sent_back, products replacement, online_returns r, online_sales o, shop_sales s
WHERE r.order_no = o.order_no AND r.line_no = o.line_no
  AND o.customer_id = c.customer_id AND s.customer_id = c.customer_id
  AND sent_back.product_id = o.product_id AND replacement.product_id = s.product_id
  AND replacement.category_id = sent_back.category_id
  AND s.day_id BETWEEN r.day_id AND r.day_id + 90
ORDER BY c.customer_id, days_later, returned, bought;
