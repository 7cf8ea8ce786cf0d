SELECT f.proname || '()' AS name, format('GRANT EXECUTE ON FUNCTION pg_catalog.%s TO %I', f.oid::regprocedure, {{role}}) AS fix
FROM pg_catalog.pg_proc f
WHERE f.pronamespace = 'pg_catalog'::regnamespace AND f.proname = ANY ({{names}}::name[])
  AND NOT has_function_privilege({{role}}, f.oid, 'EXECUTE')
UNION ALL
SELECT c.relname, format('GRANT SELECT ON pg_catalog.%I TO %I', c.relname, {{role}})
FROM pg_catalog.pg_class c
WHERE c.relnamespace = 'pg_catalog'::regnamespace AND c.relname = ANY ({{names}}::name[])
  AND NOT has_table_privilege({{role}}, c.oid, 'SELECT')
