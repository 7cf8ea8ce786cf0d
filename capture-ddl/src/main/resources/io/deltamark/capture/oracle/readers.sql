SELECT g.* FROM {{home}}.deltamark_grants g WHERE g.table_schema = {{schema_name}} AND g.table_name = {{table_name}}
