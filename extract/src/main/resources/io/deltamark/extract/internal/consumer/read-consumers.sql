SELECT consumer_name, table_schema, table_name, needed_from, pulled_at, token, format_version, source_id
FROM {{consumers}}
