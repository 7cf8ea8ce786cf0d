CREATE PROCEDURE IF NOT EXISTS {{home}}.deltamark_alter(ddl {{text}})
SQL SECURITY INVOKER
BEGIN
--- Alter in place if the server cannot do it instantly, or the table has used up its instant changes.
  DECLARE EXIT HANDLER FOR 1845, 1846, 4092 CALL deltamark_run(CONCAT(ddl, ', ALGORITHM = INPLACE, LOCK = NONE'));
  CALL deltamark_run(CONCAT(ddl, ', ALGORITHM = INSTANT'));
END
