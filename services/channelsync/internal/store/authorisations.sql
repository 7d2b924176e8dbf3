-- name: AddAuthorisation :one
INSERT INTO authorisations (id, channel_id, sealed, expire_time) VALUES (@id, @channel, @sealed, now() + @life::interval)
RETURNING expire_time;

-- name: ClaimAuthorisation :one
UPDATE authorisations SET claimed_until = now() + @term::interval
WHERE id = @id AND channel_id = @channel AND expire_time > now() AND claimed_until <= now()
RETURNING sealed, expire_time;

-- name: HasAuthorisation :one
SELECT EXISTS (SELECT FROM authorisations WHERE id = @id AND channel_id = @channel AND expire_time > now()) AS found;

-- name: SaveAuthorisation :exec
UPDATE authorisations SET sealed = @sealed WHERE id = @id;

-- name: ReleaseAuthorisation :exec
UPDATE authorisations SET claimed_until = '-infinity' WHERE id = @id;

-- name: PruneAuthorisations :exec
DELETE FROM authorisations WHERE expire_time < now();
