--- Behind a pooler any backend may have the query, so one of about the right age is taken to be ours.
SELECT EXISTS (
  SELECT FROM pg_catalog.pg_stat_activity
  WHERE coalesce(wait_event, '') NOT IN ('ClientRead', 'ClientWrite')
    AND CASE WHEN {{shared}}
             THEN pid <> pg_catalog.pg_backend_pid() AND usename = session_user AND state = 'active'
                  AND datname = pg_catalog.current_database()
                  AND application_name = pg_catalog.current_setting('application_name')
                  AND query_start < pg_catalog.now() - {{waited}} / 8 * interval '1 millisecond'
             ELSE pid = {{pid}} AND extract(epoch FROM backend_start) <= {{seen_at}} END)
