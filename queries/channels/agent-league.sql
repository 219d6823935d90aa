-- How does each phone agent rank within their team, net of refunds?
SELECT g.team, g.name, sum(p.revenue - coalesce(r.refund, 0)) AS net,
  dense_rank() OVER (PARTITION BY g.team ORDER BY sum(p.revenue - coalesce(r.refund, 0)) DESC) AS place
FROM phone_returns r
RIGHT JOIN phone_sales p ON p.order_no = r.order_no AND p.line_no = r.line_no
JOIN agents g ON g.agent_id = p.agent_id
GROUP BY g.team, g.name
ORDER BY g.team, place, g.name;
