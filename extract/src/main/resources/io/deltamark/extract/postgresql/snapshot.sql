--- The timeline is that of the log being written: the control file lags after a promotion.
--- Where the server refuses a function, its placeholder is NULL.
SELECT txid_current_snapshot()::text AS snapshot,
       coalesce({{system_id}}, {{unknown}}) AS system,
       (SELECT oid FROM pg_database WHERE datname = current_database()) || '/' || coalesce(
         CASE WHEN pg_is_in_recovery()
              THEN greatest({{checkpoint_timeline}}, {{recovery_timeline}})
              ELSE coalesce({{log_timeline}}, {{checkpoint_timeline_instead}})
         END::text, {{unknown}}) AS database,
       current_database() AS name,
       (SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE n.nspname = {{home}}::name AND c.relname = 'deltamark_registry') AS registry,
       w.lsn - '0/0' AS lsn,
       CASE WHEN pg_is_in_recovery() THEN true ELSE {{flush_lsn}} >= w.lsn END AS flushed,
       CASE WHEN pg_is_in_recovery() THEN w.lsn
            WHEN w.lsn IS NOT NULL AND {{flush_lsn}} IS NOT NULL THEN least(w.lsn, {{flush_lsn}}) END - '0/0' AS durable_lsn,
       pg_backend_pid() AS backend
FROM (SELECT CASE WHEN pg_is_in_recovery() THEN {{replay_lsn}} ELSE {{insert_lsn}} END AS lsn OFFSET 0) w
