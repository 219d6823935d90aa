-- What does each phone team contribute? Finance calls it gross profit and the desk calls it contribution.
WITH order_lines AS (
  SELECT agent_id, revenue - cost AS gross_profit, revenue - cost AS contribution, quantity FROM phone_sales
)
SELECT g.team, sum(l.gross_profit) AS gross_profit, round(sum(l.contribution) / sum(l.quantity), 2) AS contribution_per_unit
FROM order_lines l
JOIN agents g USING (agent_id)
GROUP BY g.team
ORDER BY g.team;
