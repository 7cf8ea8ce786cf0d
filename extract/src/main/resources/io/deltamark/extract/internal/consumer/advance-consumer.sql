--- The token stays. A row with an older one than the mark's was restored since the pull, and must
--- go on showing that.
UPDATE {{consumers}}
SET format_version = {{format_version}}, source_id = {{source}}{{hold}}
WHERE consumer_name = {{consumer}} AND table_schema = {{schema}} AND table_name = {{table}}
  AND installation = {{installation}} AND token >= {{token}} AND needed_from <> {{dropped}}
