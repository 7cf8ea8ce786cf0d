SELECT capture_name, format_version, table_schema, table_name, capture_options, capture_objects,
       capture_state, installation, generation, definition_hash, installed_hash,
       purge_floor, purge_source
FROM {{registry}}
ORDER BY capture_name
