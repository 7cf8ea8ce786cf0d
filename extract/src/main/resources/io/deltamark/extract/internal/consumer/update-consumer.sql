UPDATE {{consumers}}
SET format_version = {{format_version}}, installation = {{installation}}, source_id = {{source}},
    needed_from = {{needed_from}}, pulled_at = {{pulled_at}}, token = GREATEST(token, {{token}})
WHERE consumer_name = {{consumer}} AND table_schema = {{schema}} AND table_name = {{table}}
