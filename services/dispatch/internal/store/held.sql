-- name: LimitLockWait :exec
-- Until the transaction ends. Empty puts the session's own limit back.
SELECT set_config('lock_timeout', nullif(@timeout::text, ''), true);

-- name: FindHeld :many
-- The locked tasks and, with no id, the sites that are locked or have a rider who is.
SELECT tasks.site_id, tasks.id FROM tasks
WHERE tasks.id = ANY (@tasks::text[])
  AND NOT EXISTS (SELECT FROM tasks AS free WHERE free.id = tasks.id FOR NO KEY UPDATE SKIP LOCKED)
UNION
SELECT sites.id, '' FROM sites
WHERE sites.id = ANY (@sites::text[])
  AND NOT EXISTS (SELECT FROM sites AS free WHERE free.id = sites.id FOR NO KEY UPDATE SKIP LOCKED)
UNION
SELECT riders.site_id, '' FROM riders
WHERE riders.site_id = ANY (@sites::text[])
  AND NOT EXISTS (SELECT FROM riders AS free WHERE free.site_id = riders.site_id AND free.id = riders.id FOR NO KEY UPDATE SKIP LOCKED);
