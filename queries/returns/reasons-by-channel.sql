-- What do refunds cost by reason, by channel, and in all?
SELECT r.channel, why.label, grouping(r.channel, why.label) AS depth, count(*) AS returned_lines, sum(r.refund) AS refunded
FROM (
  SELECT 'shop' AS channel, reason_id, refund FROM shop_returns
  UNION ALL SELECT 'online', reason_id, refund FROM online_returns
  UNION ALL SELECT 'phone', reason_id, refund FROM phone_returns
) r
LEFT JOIN return_reasons why ON why.reason_id = r.reason_id
GROUP BY GROUPING SETS ((r.channel), (why.label), ())
ORDER BY depth, r.channel, why.label;
