SELECT format('GRANT DELETE ON %s TO %I', {{key_log_name}}, {{role}})
WHERE NOT has_table_privilege({{role}}, to_regclass({{key_log_name}}), 'DELETE')
UNION ALL
SELECT format('GRANT UPDATE (purge_floor, purge_source) ON %I.deltamark_registry TO %I', {{home_name}}, {{role}})
WHERE EXISTS (SELECT FROM unnest(ARRAY['purge_floor', 'purge_source']) needed
              WHERE NOT has_column_privilege({{role}}, {{home_name}} || '.deltamark_registry', needed, 'UPDATE'))
