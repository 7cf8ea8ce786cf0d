SELECT r.rolcanlogin AND NOT has_database_privilege(r.oid, current_database(), 'CONNECT') AS shut_out,
       format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), r.rolname) AS fix
FROM pg_catalog.pg_roles r
WHERE r.rolname = {{role}}
