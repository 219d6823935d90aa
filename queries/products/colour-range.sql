-- Which colours does each category come in?
SELECT c.name AS category, string_agg(shades.colour, ', ' ORDER BY shades.colour) AS colours
FROM (SELECT DISTINCT category_id, upper(substr(colour, 1, 1)) || substr(colour, 2) AS colour FROM products) shades
JOIN categories c USING (category_id)
GROUP BY c.name
ORDER BY c.name;
