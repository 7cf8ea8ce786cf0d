ALTER TABLE {{table}} SET (autovacuum_enabled = off)
