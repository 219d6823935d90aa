-- name: by-region
select c.region, sum(o.total) as total
from orders o, customers c
where o.customer = c.id and o.total > 20
group by c.region;

-- name: never-ordered
select name from customers c where not exists (select 1 from orders o where o.customer = c.id);
