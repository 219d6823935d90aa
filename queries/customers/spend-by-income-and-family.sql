-- How does online spending vary with income, with having children, and with both?
SELECT b.floor_amount, h.children > 0 AS has_children, grouping(b.floor_amount, h.children > 0) AS depth,
  count(DISTINCT c.customer_id) AS buyers, round(avg(o.revenue), 2) AS average_line
FROM online_sales o, customers c, households h, income_brackets b
WHERE o.customer_id = c.customer_id AND c.household_id = h.household_id AND h.bracket_id = b.bracket_id
GROUP BY CUBE (b.floor_amount, h.children > 0)
ORDER BY depth, 1, 2;
