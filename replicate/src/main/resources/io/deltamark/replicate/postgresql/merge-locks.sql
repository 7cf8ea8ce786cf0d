--- A merge locks each table and partition, and each of their indexes.
WITH RECURSIVE tree (oid) AS (
  SELECT t.oid FROM ({{chosen}}) t
  UNION
  SELECT i.inhrelid FROM tree JOIN pg_catalog.pg_inherits i ON i.inhparent = tree.oid)
SELECT count(*) AS tables, coalesce(sum((SELECT count(*) FROM pg_catalog.pg_index x WHERE x.indrelid = tree.oid)), 0) AS indexes,
       {{capacity}} AS capacity
FROM tree
