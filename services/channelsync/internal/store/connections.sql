-- name: GetConnection :one
SELECT channel_id, settings, version::text AS version, fetched_time IS NOT NULL AS has_fetched FROM connections WHERE channel_id = @channel;

-- name: ListConnections :many
SELECT channel_id, settings, version::text AS version, fetched_time IS NOT NULL AS has_fetched FROM connections
WHERE channel_id > @after
ORDER BY channel_id
LIMIT @max_rows;

-- name: LockConnectionName :exec
-- A row that does not exist yet locks nothing.
SELECT pg_advisory_xact_lock(hashtextextended('connection/' || @channel::text, 0));

-- name: SaveConnection :one
-- With no credentials, the stored ones stay.
INSERT INTO connections (channel_id, settings, credentials) VALUES (@channel, @settings, coalesce(@credentials::bytea, ''))
ON CONFLICT (channel_id) DO UPDATE
SET settings = excluded.settings, version = excluded.version, scan_time = NULL,
    credentials = coalesce(@credentials, connections.credentials),
    token_health = CASE WHEN @credentials::bytea IS NULL THEN connections.token_health ELSE excluded.token_health END,
    token_expire_time = CASE
        WHEN @credentials::bytea IS NULL THEN connections.token_expire_time
        ELSE nullif(@token_expire_time::timestamptz, '0001-01-01Z')
    END
RETURNING version::text AS version;

-- name: DeleteConnection :one
DELETE FROM connections WHERE channel_id = @channel RETURNING settings, orders_in_time, fetched_time IS NOT NULL AS has_fetched;

-- name: SaveResumeTime :exec
INSERT INTO former_connections (channel_id, resume_time, account) VALUES (@channel, @resume_time, @account::text)
ON CONFLICT (channel_id) DO UPDATE SET resume_time = excluded.resume_time, account = excluded.account;

-- name: GetResumeTime :one
SELECT resume_time FROM former_connections WHERE channel_id = @channel;

-- name: GetCredentials :one
SELECT credentials FROM connections WHERE channel_id = @channel;

-- name: LockCredentials :one
SELECT credentials FROM connections WHERE channel_id = @channel FOR NO KEY UPDATE;

-- name: SaveCredentials :exec
UPDATE connections SET credentials = @credentials, token_expire_time = nullif(@token_expire_time::timestamptz, '0001-01-01Z')
WHERE channel_id = @channel;

-- name: SaveHealth :exec
UPDATE connections SET token_health = @health WHERE channel_id = @channel;

-- name: SaveError :exec
UPDATE connections SET last_error = @cause, last_error_time = now() WHERE channel_id = @channel;

-- name: AskForPoll :exec
UPDATE connections SET poll_asked_time = @now WHERE channel_id = @channel;

-- name: AskForSync :exec
UPDATE connections SET poll_asked_time = @now, sweep_asked_time = @now, scan_time = NULL WHERE channel_id = @channel;

-- name: GetProgress :one
SELECT poll, fetched_time AS fetched, orders_in_time AS orders_in, scan_time AS scanned, drift_check_time AS drift_check,
    sweep_asked_time AS sweep_asked,
    greatest(poll_asked_time, (SELECT max(raise_time) FROM listings WHERE listings.channel_id = @channel AND raise_time IS NOT NULL)) AS wanted
FROM connections WHERE connections.channel_id = @channel;

-- name: SavePoll :exec
UPDATE connections SET poll = @poll, fetched_time = greatest(fetched_time, nullif(@fetched::timestamptz, '0001-01-01Z'))
WHERE channel_id = @channel;

-- name: SaveOrdersIn :exec
UPDATE connections SET orders_in_time = greatest(orders_in_time, @through) WHERE channel_id = @channel;

-- name: BeginScan :exec
UPDATE connections SET drift_check_time = @now WHERE channel_id = @channel;

-- name: EndScan :exec
UPDATE connections SET scan_time = @now WHERE channel_id = @channel AND version::text = @version::text;

-- name: GetStatus :one
SELECT settings, orders_in_time, last_error, last_error_time, token_health, token_expire_time, drift_check_time,
    listed, backlog, oldest_unsent, failing, drifted, unmanaged, exposed, exposed_units,
    (SELECT count(*) FROM orders WHERE orders.channel_id = @channel AND waiting <> '') AS waiting
FROM connections, LATERAL (
    SELECT count(figures) AS listed,
        count(*) FILTER (WHERE unsent_time IS NOT NULL OR (urgent AND mark_time IS NOT NULL)) AS backlog,
        min(least(unsent_time, CASE WHEN urgent THEN mark_time END)) AS oldest_unsent,
        count(*) FILTER (WHERE error <> '') AS failing,
        count(*) FILTER (WHERE sells_unmanaged) AS unmanaged,
        count(*) FILTER (WHERE exposure > 0 OR unlimited <> '') AS exposed,
        coalesce(sum(exposure), 0)::bigint AS exposed_units,
        count(*) FILTER (WHERE drift_time >= drift_check_time) AS drifted
    FROM listings WHERE listings.channel_id = @channel
) AS counted
WHERE connections.channel_id = @channel;
