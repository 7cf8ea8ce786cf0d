--- Read before the snapshot: a transaction that it cannot see was either open now, or starts later.
SELECT pg_is_in_recovery() AS standby, now() AS now, {{lock_capacity}} AS lock_capacity,
       CASE WHEN NOT {{clock}} THEN now() ELSE least(
         now(),
         CASE WHEN pg_is_in_recovery() THEN pg_last_xact_replay_timestamp() END,
         (SELECT min(xact_start) FROM pg_catalog.pg_stat_activity
          WHERE datname = current_database() AND backend_type <> 'autovacuum worker' AND application_name <> 'deltamark'))
       END AS held_back,
       --- A standby's own snapshot has an empty in-progress list.
       CASE WHEN pg_is_in_recovery() THEN (
         SELECT concat('0:', txid_snapshot_xmax(s), ':', (
           SELECT string_agg(id::text, ',' ORDER BY id)
           FROM generate_series(txid_snapshot_xmin(s), txid_snapshot_xmax(s) - 1) id
           WHERE txid_status(id) = 'in progress'))
         FROM txid_current_snapshot() s)
       END AS snapshot
