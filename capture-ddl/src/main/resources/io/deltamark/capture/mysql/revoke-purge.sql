{{purge_column}}
//
SET @deltamark_from = {{from_account}},
    @deltamark_last = NOT EXISTS (SELECT 1 FROM {{home}}.deltamark_grants WHERE reader = {{reader}} AND may_purge AND capture_name <> {{capture}})
//
CALL {{home}}.deltamark_run(CONCAT('REVOKE DELETE ON ', {{key_log_name}}, @deltamark_from))
//
-- The shared rights go with the last table that this user may purge.
CALL {{home}}.deltamark_run(IF(@deltamark_last, CONCAT('REVOKE UPDATE (purge_floor) ON deltamark_registry', @deltamark_from), 'DO 0'))
//
CALL {{home}}.deltamark_run(IF(@deltamark_last, CONCAT('REVOKE DELETE ON deltamark_batches', @deltamark_from), 'DO 0'))
//
UPDATE {{home}}.deltamark_grants SET may_purge = FALSE WHERE capture_name = {{capture}} AND reader = {{reader}}
