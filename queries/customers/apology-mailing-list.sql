-- Who has an email address, and either sent something back through our fault or is still waiting for a phone order?
SELECT c.customer_id, lower(c.email) AS email
FROM customers c
WHERE c.email LIKE '%@%'
  AND (
    EXISTS (
      SELECT 1
      FROM online_sales o
      JOIN online_returns r USING (order_no, line_no)
      JOIN return_reasons why USING (reason_id)
      WHERE o.customer_id = c.customer_id AND why.is_our_fault
    )
    OR EXISTS (SELECT 1 FROM phone_sales p WHERE p.customer_id = c.customer_id AND p.delivered_day_id IS NULL)
  )
ORDER BY c.customer_id;
