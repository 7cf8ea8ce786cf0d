SELECT p.pubname, p.puballtables,
       EXISTS (SELECT FROM pg_catalog.pg_replication_slots WHERE database = current_database()) AS subscribed
FROM pg_catalog.pg_publication p
LEFT JOIN pg_catalog.pg_namespace h ON h.nspname = {{home_name}}
WHERE p.puballtables OR {{publishes_schema}}
ORDER BY 1
