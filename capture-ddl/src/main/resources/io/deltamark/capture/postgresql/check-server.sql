SELECT current_setting('server_version') AS version,
       current_setting('server_version_num')::int / 10000 AS major,
       pg_is_in_recovery() AS standby,
       current_user AS me,
       CASE WHEN NOT pg_has_role(r.relowner, 'USAGE') THEN r.relowner::regrole::text END AS other_owner,
       CASE
         WHEN n.oid IS NULL AND NOT has_database_privilege(current_database(), 'CREATE')
           THEN format('GRANT CREATE ON DATABASE %I TO %I', current_database(), current_user)
         WHEN NOT has_schema_privilege(n.oid, 'CREATE') OR NOT has_schema_privilege(n.oid, 'USAGE')
           THEN format('GRANT USAGE, CREATE ON SCHEMA %I TO %I', n.nspname, current_user)
       END AS missing_grant
FROM (SELECT) one
LEFT JOIN pg_catalog.pg_namespace n ON n.nspname = {{home_name}}
LEFT JOIN pg_catalog.pg_class r ON r.relnamespace = n.oid AND r.relname = 'deltamark_registry'
