CREATE PROCEDURE IF NOT EXISTS {{home}}.deltamark_run(ddl {{text}})
SQL SECURITY INVOKER
BEGIN
--- These errors mean that the work is done: the object exists already, or is gone already.
  DECLARE EXIT HANDLER FOR 1060, 1061, 1091, 1049, 1146, 1305, 1133, 1141, 1147, 1403 SET @deltamark_skipped = TRUE;
  SET @deltamark_ddl = ddl, @deltamark_skipped = FALSE;
  PREPARE deltamark_ddl FROM @deltamark_ddl;
  EXECUTE deltamark_ddl;
  DEALLOCATE PREPARE deltamark_ddl;
END
