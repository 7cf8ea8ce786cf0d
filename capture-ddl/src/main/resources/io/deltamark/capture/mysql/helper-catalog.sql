CREATE PROCEDURE IF NOT EXISTS {{home}}.deltamark_catalog(of_schema {{name}})
READS SQL DATA SQL SECURITY DEFINER
BEGIN
  SELECT trigger_name, event_object_table,
         {{trigger_checksum}},
         UNIX_TIMESTAMP(created)
  FROM information_schema.triggers
  WHERE event_object_schema = of_schema AND LEFT(trigger_name, 3) = 'dm_';

  SELECT routine_name, NULL,
         {{procedure_checksum}},
         UNIX_TIMESTAMP(created)
  FROM information_schema.routines
  WHERE routine_schema = of_schema AND (LEFT(routine_name, 3) = 'dm_' OR routine_name = 'deltamark_catalog');

  SELECT table_name, constraint_name, unique_constraint_schema, referenced_table_name, delete_rule, update_rule
  FROM information_schema.referential_constraints
  WHERE constraint_schema = of_schema;

  IF of_schema = DATABASE() OR EXISTS (SELECT 1 FROM deltamark_registry WHERE table_schema = of_schema) THEN
    BEGIN
      DECLARE needs_process CONDITION FOR 1227;
      DECLARE file_name {{name}} DEFAULT REGEXP_REPLACE(of_schema, '[^0-9A-Za-z_]+', '%');
      DECLARE ignored INT;
      DECLARE EXIT HANDLER FOR needs_process BEGIN END;
--- Test for PROCESS first. The real query would fail only after it had sent half a result.
      SELECT COUNT(*) INTO ignored FROM information_schema.innodb_cmp;
      SELECT * FROM {{innodb_tables}}
      WHERE name LIKE CONCAT(file_name, '/%') OR name LIKE CONCAT(file_name, '@@@/%');
    END;
  END IF;
END
