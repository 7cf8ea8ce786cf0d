SELECT COUNT(*) INTO v_count FROM all_tab_cols c
WHERE c.owner = {{home_name}} AND c.table_name = 'DELTAMARK_GRANTS' AND c.column_name = 'MAY_PURGE';
IF v_count = 0 THEN
  EXECUTE IMMEDIATE q'[ALTER TABLE {{home}}.deltamark_grants ADD (may_purge NUMBER(1))]';
END IF;
