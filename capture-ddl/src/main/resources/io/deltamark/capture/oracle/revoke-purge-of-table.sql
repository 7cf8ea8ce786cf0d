{{revoke_logs}}
EXECUTE IMMEDIATE q'[UPDATE {{home}}.deltamark_grants SET may_purge = 0 WHERE reader = :1 AND table_schema = :2 AND table_name = :3]'
  USING {{reader_name}}, {{schema_name}}, {{table_name}};
