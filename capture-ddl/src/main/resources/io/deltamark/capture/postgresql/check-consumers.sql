SELECT format('GRANT %s ON %I.deltamark_consumers TO %I', string_agg(needed, ', '), {{home_name}}, {{role}})
FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) needed
WHERE NOT has_table_privilege({{role}}, to_regclass({{home_name}} || '.deltamark_consumers'), needed)
HAVING count(*) > 0
