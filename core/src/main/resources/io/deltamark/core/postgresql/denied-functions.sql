SELECT f.proname, f.oid::regprocedure::text AS signature,
       has_function_privilege({{role}}::name, f.oid, 'EXECUTE') AS by_role,
       has_function_privilege(f.oid, 'EXECUTE') AS by_session,
       pg_is_in_recovery() AS standby
FROM pg_catalog.pg_proc f
WHERE f.pronamespace = 'pg_catalog'::regnamespace AND f.proname = ANY ({{names}}::name[])
