SELECT p.table_schema AS owner, p.table_name, p.privilege
FROM all_tab_privs p
WHERE p.table_schema = {{owner}} AND p.table_name IN ({{names}})
  AND (p.grantee IN (USER, 'PUBLIC') OR p.grantee IN (SELECT s.role FROM session_roles s))
UNION ALL
SELECT c.table_schema, c.table_name, c.privilege
FROM all_col_privs c
WHERE c.table_schema = {{owner}} AND c.table_name IN ({{names}}) AND c.column_name IN ('BATCH', 'PURGE_FLOOR')
  AND (c.grantee IN (USER, 'PUBLIC') OR c.grantee IN (SELECT s.role FROM session_roles s))
