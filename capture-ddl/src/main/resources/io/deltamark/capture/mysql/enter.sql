--- A trigger keeps the sql_mode that it was created under. This mode accepts any key that is stored.
--- DDL that waits for a lock makes the application wait behind it, so it soon gives up.
SET @deltamark_mode = @@sql_mode, @deltamark_wait = @@lock_wait_timeout, @deltamark_charset = @@character_set_client,
    sql_mode = {{sql_mode}}, lock_wait_timeout = 1, character_set_client = utf8mb4
