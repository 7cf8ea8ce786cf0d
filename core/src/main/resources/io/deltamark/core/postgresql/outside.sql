SELECT * FROM (
  SELECT t.nspname, t.relname, k.schemas, k.names, k.chunks,
         k.names IS NOT NULL AND (c.relhasrules OR EXISTS (
           --- The bits are those of BEFORE INSERT FOR EACH ROW.
           SELECT FROM pg_catalog.pg_trigger g WHERE g.tgrelid = c.oid AND g.tgtype & 7 = 7 AND NOT starts_with(g.tgname, 'zz_dm_'))) AS routes,
         (SELECT array_agg(a.attname::text ORDER BY a.attnum) FROM pg_catalog.pg_attribute a
          WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
            --- oid, an array of them, or a domain such as lo.
            AND (a.atttypid IN (26, 1028)
                 OR (a.atttypid >= 16384 AND (SELECT y.typbasetype FROM pg_catalog.pg_type y WHERE y.oid = a.atttypid) = 26))) AS large_objects
  FROM ({{chosen}}) t
  JOIN pg_catalog.pg_class c ON c.oid = t.oid
  CROSS JOIN LATERAL (
    SELECT array_agg(n.nspname::text ORDER BY l.oid) AS schemas, array_agg(l.relname::text ORDER BY l.oid) AS names,
           bool_or(starts_with(n.nspname, '_timescaledb') OR l.relname ~ '^_hyper_[0-9]+_[0-9]+_chunk$') AS chunks
    FROM pg_catalog.pg_inherits i
    JOIN pg_catalog.pg_class l ON l.oid = i.inhrelid
    JOIN pg_catalog.pg_namespace n ON n.oid = l.relnamespace
    WHERE c.relkind = 'r' AND i.inhparent = c.oid) k) found
WHERE names IS NOT NULL OR large_objects IS NOT NULL
