-- Which mail domains do customers use, and how many of them are members?
SELECT coalesce(split_part(email, '@', 2), 'no address') AS domain, count(*) AS head_count,
  count(CASE tier WHEN 'gold' THEN 1 WHEN 'silver' THEN 1 END) AS upper_tiers
FROM customers
GROUP BY 1
ORDER BY head_count DESC, domain;
