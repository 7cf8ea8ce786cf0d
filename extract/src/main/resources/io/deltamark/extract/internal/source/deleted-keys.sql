--- A logged key is not yet a delete: the row may have come back, or the statement been undone by
--- a later one. And a row that is equal only by the database's rules ('abc' and 'ABC') is another
--- row to a reader, so the match also compares bytes.
SELECT {{values}}
FROM ({{candidates}}) c
WHERE NOT EXISTS (SELECT 1 FROM {{table}} t WHERE {{match}})
