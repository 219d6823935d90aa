-- What are the three largest order lines of each remote channel?
(SELECT 'online' AS channel, order_no, line_no, revenue FROM online_sales ORDER BY revenue DESC, order_no, line_no LIMIT 3)
UNION ALL
(SELECT 'phone', order_no, line_no, revenue FROM phone_sales ORDER BY revenue DESC, order_no, line_no LIMIT 3)
ORDER BY channel, revenue DESC, order_no, line_no;
