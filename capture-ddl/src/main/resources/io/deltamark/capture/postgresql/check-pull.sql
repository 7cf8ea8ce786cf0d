SELECT format('GRANT USAGE ON SCHEMA %I TO %I', n.nspname, {{role}})
FROM pg_catalog.pg_namespace n
WHERE n.nspname IN ({{schema_name}}, {{home_name}}) AND NOT has_schema_privilege({{role}}, n.oid, 'USAGE')
UNION ALL
SELECT format('GRANT SELECT ON %I.%I TO %I', n.nspname, c.relname, {{role}})
FROM pg_catalog.pg_class c
JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid IN ((SELECT t.oid FROM ({{chosen}}) t), to_regclass({{key_log_name}}), to_regclass({{home_name}} || '.deltamark_registry'))
  AND NOT has_table_privilege({{role}}, c.oid, 'SELECT')
