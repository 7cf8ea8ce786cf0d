SELECT pg_catalog.pg_terminate_backend(pid, 1000)
FROM pg_catalog.pg_stat_activity
WHERE pid = {{pid}} AND extract(epoch FROM backend_start) <= {{seen_at}}
