-- Which products cost more than every own-label product of their category, socks and dry bags aside?
SELECT p.name, p.list_price
FROM products p
JOIN categories c ON c.category_id = p.category_id
WHERE c.name NOT IN ('Socks', 'Dry bags')
  AND p.list_price > ALL (
    SELECT own.list_price FROM products own JOIN brands b USING (brand_id)
    WHERE b.is_own_label AND own.category_id = p.category_id
  )
ORDER BY p.list_price DESC, p.name;
