SELECT table_name, column_name, column_type, is_nullable, character_set_name, collation_name,
       character_maximum_length, numeric_precision, numeric_scale, datetime_precision, generation_expression
FROM information_schema.columns
WHERE table_schema = {{schema}} AND table_name IN ({{tables}})
ORDER BY ordinal_position
