--- The timeline is that of the log being written: the control file lags after a promotion.
SELECT txid_current_snapshot()::text AS snapshot,
       (pg_control_system()).system_identifier::text AS system,
       (SELECT oid FROM pg_database WHERE datname = current_database()) || '/' ||
         CASE WHEN pg_is_in_recovery()
              THEN greatest((pg_control_checkpoint()).timeline_id, (pg_control_recovery()).min_recovery_end_timeline)
              ELSE ('x' || left(pg_walfile_name(pg_current_wal_lsn()), 8))::bit(32)::int
         END AS database,
       current_database() AS name,
       (SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
        WHERE n.nspname = {{home}}::name AND c.relname = 'deltamark_registry') AS registry,
       w.lsn - '0/0' AS lsn,
       CASE WHEN pg_is_in_recovery() THEN true ELSE pg_current_wal_flush_lsn() >= w.lsn END AS flushed,
       CASE WHEN pg_is_in_recovery() THEN w.lsn ELSE least(w.lsn, pg_current_wal_flush_lsn()) END - '0/0' AS durable_lsn,
       pg_backend_pid() AS backend
FROM (SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_insert_lsn() END AS lsn OFFSET 0) w
