-- What are the board's headline figures, side by side in one row?
SELECT trade.revenue, trade.margin, shop_refunds.amount + online_refunds.amount AS refunded, members.head_count
FROM (SELECT sum(revenue) AS revenue, sum(revenue - cost) AS margin FROM all_sales) trade,
  (SELECT sum(refund) AS amount FROM shop_returns) shop_refunds,
  (SELECT sum(refund) AS amount FROM online_returns) online_refunds,
  (SELECT count(*) AS head_count FROM customers WHERE tier IS NOT NULL) members;
