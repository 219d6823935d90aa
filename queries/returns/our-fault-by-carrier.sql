-- Which carriers' phone orders come back through our fault?
SELECT k.name AS carrier, why.label, count(*) AS returned_lines, sum(r.refund) AS refunded
FROM phone_sales p
LEFT JOIN phone_returns r ON r.order_no = p.order_no AND r.line_no = p.line_no
LEFT JOIN return_reasons why ON why.reason_id = r.reason_id
LEFT JOIN carriers k ON k.carrier_id = p.carrier_id
WHERE why.is_our_fault
GROUP BY k.name, why.label
ORDER BY carrier, why.label;
