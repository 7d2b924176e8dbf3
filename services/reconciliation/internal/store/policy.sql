-- name: get_policy
SELECT policy FROM policy;

-- name: lock_policy
SELECT policy FROM policy FOR UPDATE;

-- name: save_policy
UPDATE policy SET policy = $1;
