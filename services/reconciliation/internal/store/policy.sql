-- name: get_policy
SELECT policy, revision FROM policy;

-- name: lock_policy
SELECT policy, revision FROM policy FOR UPDATE;

-- name: save_policy
UPDATE policy SET policy = $1, revision = revision + 1;
