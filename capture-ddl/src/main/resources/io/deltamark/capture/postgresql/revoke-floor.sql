-- The right to raise floors goes with the last table that this user may purge.
--- Read through JSON, because the column is missing where no purger was ever named.
IF NOT EXISTS (SELECT FROM {{home}}.deltamark_grants g WHERE g.reader = {{reader_name}} AND to_jsonb(g) ->> 'may_purge' = 'true')
   AND EXISTS (SELECT FROM pg_roles r, pg_class c
               WHERE r.rolname = {{reader_name}} AND c.oid = ({{home_name}} || '.deltamark_registry')::regclass AND c.relowner <> r.oid) THEN
  REVOKE UPDATE (purge_floor, purge_source) ON {{home}}.deltamark_registry FROM {{reader}};
END IF;
