--- A database whose counts were never reset has no reset time. The archiver's reset time is used
--- then, which is that of the last crash, or else of initdb.
SELECT sum(s.n_tup_ins) AS inserts, sum(s.n_tup_upd) AS updates, sum(s.n_tup_del) AS deletes,
       extract(epoch FROM now() - coalesce(
         (SELECT stats_reset FROM pg_catalog.pg_stat_database WHERE datname = current_database()),
         (SELECT stats_reset FROM pg_catalog.pg_stat_archiver))) AS seconds
FROM pg_catalog.pg_stat_all_tables s
WHERE s.relid IN ({{family}})
HAVING current_setting('track_counts')::boolean
