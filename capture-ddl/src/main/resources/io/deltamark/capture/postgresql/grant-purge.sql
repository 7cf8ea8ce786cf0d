DO $$
BEGIN
  IF NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = ({{home_name}} || '.deltamark_grants')::regclass AND attname = 'may_purge') THEN
    ALTER TABLE {{home}}.deltamark_grants ADD may_purge boolean NOT NULL DEFAULT false;
  END IF;
  IF to_regclass({{key_log_name}}) IS NOT NULL THEN
    GRANT DELETE ON {{key_log}} TO {{reader}};
  END IF;
  -- A purge raises the floor, so that a pull which needed the removed rows is refused.
  GRANT UPDATE (purge_floor, purge_source) ON {{home}}.deltamark_registry TO {{reader}};
  UPDATE {{home}}.deltamark_grants SET may_purge = true
  WHERE reader = {{reader_name}} AND table_schema = {{schema_name}} AND table_name = {{table_name}};
END $$
