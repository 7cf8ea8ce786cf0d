--- A commit that wrote something flushes all of the log before it. The row is never seen.
SET LOCAL synchronous_commit = local;
INSERT INTO {{consumers}} VALUES ('', '', pg_catalog.txid_current()::text, 1, '', '', -1, 0, 0);
DELETE FROM {{consumers}} WHERE consumer_name = ''
