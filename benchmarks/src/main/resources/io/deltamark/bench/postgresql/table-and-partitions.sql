--- A table and its partitions.
SELECT coalesce(p.relid, c.oid) AS oid
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
LEFT JOIN pg_partition_tree(c.oid) p ON true
WHERE n.nspname = {{schema}}::name AND c.relname = {{name}}::name
