DECLARE
  v_count PLS_INTEGER;
BEGIN
  {{purge_column}}
  -- A purge deletes keys and old batch tokens, and raises the floor below which a pull is refused.
  IF USER <> {{reader_name}} THEN
    {{grants}}
  END IF;
  EXECUTE IMMEDIATE q'[UPDATE {{home}}.deltamark_grants SET may_purge = 1 WHERE reader = :1 AND table_schema = :2 AND table_name = :3]'
    USING {{reader_name}}, {{schema_name}}, {{table_name}};
  COMMIT;
END;
