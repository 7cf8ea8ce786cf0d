--- The catalog's tables answer as of the snapshot, and its functions as of now.
WITH RECURSIVE captures AS ({{captures}}), tree (oid) AS (
  SELECT oid FROM captures WHERE relkind = 'p'
  UNION ALL
  SELECT i.inhrelid FROM tree JOIN pg_inherits i ON i.inhparent = tree.oid AND NOT i.inhdetachpending)
SELECT NOT EXISTS (
  SELECT FROM captures WHERE pg_relation_filenode(key_log) IS DISTINCT FROM key_log_file
  UNION ALL
  SELECT FROM tree JOIN pg_class l ON l.oid = tree.oid
  WHERE pg_relation_filenode(l.oid) IS DISTINCT FROM nullif(l.relfilenode, 0)
     OR (l.relispartition AND coalesce(pg_partition_root(l.oid), l.oid) = l.oid))
