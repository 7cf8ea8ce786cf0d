--- All is local to the transaction, for poolers.
SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
SET LOCAL search_path = pg_catalog, pg_temp;
--- A policy must be an error, not a gap.
SET LOCAL row_security = off;
{{exact_values}};
SET LOCAL lock_timeout = '500ms';
SET LOCAL max_parallel_workers_per_gather = 0;
--- Waiting here while holding the other tables can deadlock the application's TRUNCATE.
LOCK TABLE {{tables}} IN ACCESS SHARE MODE NOWAIT;
SAVEPOINT deltamark_locks
