DO $$
BEGIN
  IF EXISTS (SELECT FROM pg_class c, pg_roles r WHERE c.oid = to_regclass({{key_log_name}}) AND r.rolname = {{reader_name}} AND r.oid <> c.relowner) THEN
    REVOKE DELETE ON {{key_log}} FROM {{reader}};
  END IF;
  UPDATE {{home}}.deltamark_grants SET may_purge = false
  WHERE reader = {{reader_name}} AND table_schema = {{schema_name}} AND table_name = {{table_name}};
  {{revoke_floor}}
END $$
