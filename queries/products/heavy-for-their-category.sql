-- Which products weigh at least a fifth more than the lightest of their category?
SELECT p.name, p.grams, c.name AS category
FROM products p, categories c
WHERE c.category_id = p.category_id
  AND p.grams >= (SELECT 1.2 * min(peer.grams) FROM products peer WHERE peer.category_id = p.category_id)
ORDER BY category, p.grams DESC, p.name;
