-- On which routes from a depot's region to a customer's did heavy goods travel in 2023, and how fast?
SELECT origin.name AS from_region, destination.name AS to_region, count(*) AS line_count,
  round(avg(arrived.on_date - ordered.on_date), 1) AS mean_days
FROM regions origin, regions destination, calendar ordered, calendar arrived, towns depot_town, towns home,
  depots d, customers c, products p, carriers k, online_sales o
WHERE o.depot_id = d.depot_id AND d.town_id = depot_town.town_id AND depot_town.region_id = origin.region_id
  AND o.customer_id = c.customer_id AND c.town_id = home.town_id AND home.region_id = destination.region_id
  AND o.day_id = ordered.day_id AND o.delivered_day_id = arrived.day_id
  AND o.product_id = p.product_id AND o.carrier_id = k.carrier_id
  AND p.grams > 1000 AND ordered.year_no = 2023 AND k.promised_days > 2
GROUP BY origin.name, destination.name
ORDER BY from_region, to_region;
