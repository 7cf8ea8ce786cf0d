--- A publication that lists its columns leaves new ones out. Before version 15 none can.
ARRAY(
  SELECT p.pubname::text FROM pg_catalog.pg_publication p
  WHERE p.puballtables OR EXISTS (
    SELECT FROM pg_catalog.pg_class m
    WHERE m.oid = ANY ({{table_oid}} || ARRAY(SELECT relid::oid FROM pg_catalog.pg_partition_tree({{table_oid}})))
      AND ({{publishes_schema}}
           OR EXISTS (SELECT FROM pg_catalog.pg_publication_rel r
                      WHERE r.prpubid = p.oid AND r.prrelid = m.oid AND to_jsonb(r) ->> 'prattrs' IS NULL)))
  ORDER BY 1)
