INSERT INTO {{consumers}}
  (consumer_name, table_schema, table_name, format_version, installation, source_id, needed_from, pulled_at, token)
VALUES ({{consumer}}, {{schema}}, {{table}}, {{format_version}}, {{installation}}, {{source}}, {{needed_from}}, {{pulled_at}}, {{token}})
