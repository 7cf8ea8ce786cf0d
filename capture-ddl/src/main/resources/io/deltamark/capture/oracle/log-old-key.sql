--- The test is for equal keys, because a deferred key can pass through NULL, which is neither equal nor different.
IF INSERTING OR (UPDATING AND {{key_kept}}) THEN
  NULL;
ELSE
  -- The row was deleted, or its key changed.
  INSERT INTO {{key_log}} (gone, {{log_columns}}) VALUES (1, {{old_key}});
END IF;
