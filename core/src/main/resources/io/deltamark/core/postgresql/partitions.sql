--- A table and its partitions. pg_partition_tree would lock each until the transaction ends.
WITH RECURSIVE tree (oid) AS (
  SELECT {{table}}
  UNION ALL
  SELECT i.inhrelid FROM tree JOIN pg_catalog.pg_inherits i ON i.inhparent = tree.oid AND NOT i.inhdetachpending
  WHERE (SELECT p.relispartition FROM pg_catalog.pg_class p WHERE p.oid = i.inhrelid))
SELECT oid FROM tree
