--- A user with no tables of its own is a reader, so it uses the registry that it was granted.
SELECT t.owner
FROM all_tables t
WHERE t.table_name = 'DELTAMARK_REGISTRY'
  AND NOT EXISTS (SELECT 1 FROM all_tables o WHERE o.owner = SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA'))
ORDER BY t.owner
