--- One statement, so the floor rises with the delete. Nothing at or above the oldest open
--- transaction goes: every new watermark would be refused for as long as that stays open.
WITH doomed AS (
  SELECT ctid FROM {{key_log}}
  WHERE txid >= {{from}} AND txid < least({{below}}, txid_snapshot_xmin(txid_current_snapshot())) AND logged_at < {{cutoff}}
  ORDER BY txid LIMIT {{limit}}
), purged AS (
  DELETE FROM {{key_log}} l WHERE l.ctid = ANY (ARRAY(SELECT ctid FROM doomed)) RETURNING l.txid, {{keys}} AS keys
), total AS (
  SELECT count(*) AS rows, coalesce(sum(keys), 0) AS keys, max(txid) AS last,
         coalesce({{system_id}}, {{unknown}}) AS source
  FROM purged
), raised AS (
  UPDATE {{registry}} r
  SET purge_floor = greatest(t.last, CASE
        WHEN r.purge_source = t.source THEN r.purge_floor
        WHEN {{unknown}} IN (r.purge_source, t.source) AND r.purge_floor < txid_snapshot_xmax(txid_current_snapshot()) THEN r.purge_floor END),
      purge_source = t.source
  FROM total t WHERE r.capture_name = {{capture}} AND t.rows > 0
)
SELECT rows, keys, last FROM total
