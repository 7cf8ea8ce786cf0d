--- One capture's triggers on a table and its partitions. The hash holds no object id, so it survives
--- a dump and restore. A trigger that is off on one partition adds a second entry under its name.
SELECT array_agg(t.tgname::text) FILTER (WHERE tree.oid = {{table}}) AS triggers,
       min(t.tgname::text) FILTER (WHERE t.tgenabled = 'D') AS disabled,
       bool_or(t.tgtype & 1 = 0) AS per_statement,
       md5(string_agg(DISTINCT concat_ws(' ', t.tgname, {{enabled}}, t.tgtype, t.prosecdef, md5(t.prosrc)) COLLATE "C", ',')) AS hash
FROM ({{tree}}) tree (oid)
--- With "tgrelid = ANY (...)", or without the OFFSET, the planner reads all of pg_trigger for each capture.
CROSS JOIN LATERAL (
  SELECT g.tgname, g.tgenabled, g.tgtype, f.prosecdef, f.prosrc
  FROM pg_catalog.pg_trigger g
  JOIN pg_catalog.pg_proc f ON f.oid = g.tgfoid
  WHERE g.tgrelid = tree.oid AND starts_with(g.tgname, 'zz_' || {{capture}})
  OFFSET 0) t
