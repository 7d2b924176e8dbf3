-- name: GetPolicy :one
SELECT policy, revision FROM policy;

-- name: LockPolicy :one
SELECT policy, revision FROM policy FOR UPDATE;

-- name: SavePolicy :exec
UPDATE policy SET policy = @policy, revision = revision + 1;
