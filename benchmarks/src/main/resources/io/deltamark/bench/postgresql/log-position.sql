SELECT pg_current_wal_insert_lsn() - '0/0' AS value
