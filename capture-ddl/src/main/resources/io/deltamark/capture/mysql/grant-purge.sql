{{purge_column}}
//
-- Recorded first, so that uninstall takes back even a part of these.
UPDATE {{home}}.deltamark_grants SET may_purge = TRUE, complete = FALSE WHERE capture_name = {{capture}} AND reader = {{reader}}
//
{{grants}}
//
UPDATE {{home}}.deltamark_grants SET complete = TRUE WHERE capture_name = {{capture}} AND reader = {{reader}}
