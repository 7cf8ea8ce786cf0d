DECLARE
  v_count PLS_INTEGER;
  {{take_back}}
BEGIN
  {{purge_column}}
  {{leave_table}}
  -- The shared rights go with the last table that this user may purge.
  EXECUTE IMMEDIATE q'[SELECT COUNT(*) FROM {{home}}.deltamark_grants g WHERE g.reader = :1 AND g.may_purge = 1]'
    INTO v_count USING {{reader_name}};
  IF v_count = 0 THEN
    {{revoke_shared}}
  END IF;
  COMMIT;
END;
