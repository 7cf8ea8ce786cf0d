SELECT a.pid, (1000 * extract(epoch FROM pg_catalog.clock_timestamp() - a.state_change))::bigint AS idle
FROM pg_catalog.pg_locks l
JOIN pg_catalog.pg_stat_activity a ON a.pid = l.pid AND a.datid = l.database
WHERE l.locktype = 'advisory' AND l.granted AND l.objsubid = 1 AND (l.classid::bigint << 32) + l.objid::bigint = {{key}}
  AND a.datname = pg_catalog.current_database() AND a.wait_event IN ('ClientRead', 'ClientWrite')
