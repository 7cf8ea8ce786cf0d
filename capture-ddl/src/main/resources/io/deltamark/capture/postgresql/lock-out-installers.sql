--- A transaction holds the lock, so it works through a pooler and dies with its process. A DO block
--- keeps no snapshot, which a concurrent index build would wait for.
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
{{no_timeouts}};
DO $$
BEGIN
  IF NOT pg_try_advisory_xact_lock(hashtext('deltamark'), hashtext({{home_name}})) THEN
    RAISE lock_not_available;
  END IF;
END $$
