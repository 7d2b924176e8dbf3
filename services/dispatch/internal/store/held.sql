-- name: LimitLockWait :exec
-- Until the transaction ends. Empty puts the session's own limit back.
SELECT set_config('lock_timeout', nullif(@timeout::text, ''), true);

-- name: FindHeldSites :many
SELECT id FROM sites
WHERE id = ANY (@ids::text[]) AND NOT EXISTS (SELECT FROM sites AS free WHERE free.id = sites.id FOR NO KEY UPDATE SKIP LOCKED);
