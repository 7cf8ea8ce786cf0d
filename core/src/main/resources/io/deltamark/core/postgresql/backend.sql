SELECT pg_catalog.pg_backend_pid() AS pid,
       extract(epoch FROM pg_catalog.pg_postmaster_start_time())::text AS server,
       extract(epoch FROM pg_catalog.clock_timestamp())::numeric AS seen_at,
       (1000 * extract(epoch FROM pg_catalog.current_setting('idle_in_transaction_session_timeout')::interval))::bigint AS idle_limit,
       pg_catalog.strpos(pg_catalog.version(), 'linux') > 0 AS checks_clients
