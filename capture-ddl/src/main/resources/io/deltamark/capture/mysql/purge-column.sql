CALL {{home}}.deltamark_run('ALTER TABLE deltamark_grants ADD COLUMN may_purge BOOLEAN NOT NULL DEFAULT FALSE')
