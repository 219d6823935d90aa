-- What is on the second page of the price list, ten products to a page?
SELECT upper(name) AS heading, round(list_price * 1.2, 2) AS with_tax
FROM (SELECT name, list_price FROM products ORDER BY list_price DESC, product_id) listed
LIMIT 10 OFFSET 10;
