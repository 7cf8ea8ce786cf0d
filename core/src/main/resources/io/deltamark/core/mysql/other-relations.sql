SELECT table_schema, table_name, IF(table_type = 'SEQUENCE', 'sequence', 'view') AS kind
FROM information_schema.tables
WHERE table_type IN ('VIEW', 'SYSTEM VIEW', 'SEQUENCE')
