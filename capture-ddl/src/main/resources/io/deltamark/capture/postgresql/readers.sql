SELECT g.*
FROM {{home}}.deltamark_grants g
JOIN pg_catalog.pg_roles r ON r.rolname = g.reader
WHERE g.table_schema = {{schema_name}} AND g.table_name = {{table_name}}
