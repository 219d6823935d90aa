-- What would we owe on late phone orders, at 2 a day and double after the third day?
SELECT k.name AS carrier,
  sum(CASE
    WHEN p.delivered_day_id > p.day_id + k.promised_days THEN
      2 * (p.delivered_day_id - p.day_id - k.promised_days)
        + 2 * greatest(p.delivered_day_id - p.day_id - k.promised_days - 3, 0)
    ELSE 0
  END) AS owed
FROM phone_sales p
JOIN carriers k USING (carrier_id)
WHERE p.line_no = 1
GROUP BY k.name
ORDER BY owed DESC, carrier;
