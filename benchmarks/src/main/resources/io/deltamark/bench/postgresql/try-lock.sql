SELECT pg_try_advisory_lock(hashtext('{{schema}}'))
