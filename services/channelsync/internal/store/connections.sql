-- name: list_connections
SELECT channel_id, settings, version::text, fetched_time IS NOT NULL FROM connections
WHERE channel_id > $1 AND ($2 = '' OR channel_id = $2)
ORDER BY channel_id
LIMIT $3;

-- name: lock_connection_name
-- A row that does not exist yet locks nothing.
SELECT pg_advisory_xact_lock(hashtextextended('connection/' || $1, 0));

-- name: save_connection
INSERT INTO connections (channel_id, settings, credentials) VALUES ($1, $2, coalesce($3::bytea, ''))
ON CONFLICT (channel_id) DO UPDATE
SET settings = excluded.settings, version = excluded.version, scan_time = NULL,
    credentials = coalesce($3, connections.credentials),
    token_health = CASE WHEN $3 IS NULL THEN connections.token_health ELSE excluded.token_health END,
    token_expire_time = CASE WHEN $3 IS NULL THEN connections.token_expire_time ELSE $4 END
RETURNING version::text;

-- name: delete_connection
DELETE FROM connections WHERE channel_id = $1 RETURNING settings, orders_in_time, fetched_time IS NOT NULL;

-- name: save_resume_time
INSERT INTO former_connections (channel_id, resume_time) VALUES ($1, $2)
ON CONFLICT (channel_id) DO UPDATE SET resume_time = excluded.resume_time;

-- name: get_resume_time
SELECT resume_time FROM former_connections WHERE channel_id = $1;

-- name: get_credentials
SELECT credentials FROM connections WHERE channel_id = $1;

-- name: lock_credentials
SELECT credentials FROM connections WHERE channel_id = $1 FOR NO KEY UPDATE;

-- name: save_credentials
UPDATE connections SET credentials = $2, token_expire_time = $3 WHERE channel_id = $1;

-- name: save_health
UPDATE connections SET token_health = $2 WHERE channel_id = $1;

-- name: save_error
UPDATE connections SET last_error = $2, last_error_time = now() WHERE channel_id = $1;

-- name: ask_for_poll
UPDATE connections SET poll_asked_time = $2 WHERE channel_id = $1;

-- name: ask_for_sync
UPDATE connections SET poll_asked_time = $2, sweep_asked_time = $2, scan_time = NULL WHERE channel_id = $1;

-- name: get_progress
SELECT poll, fetched_time, orders_in_time, scan_time, drift_check_time, sweep_asked_time,
    greatest(poll_asked_time, (SELECT max(raise_time) FROM listings WHERE channel_id = $1 AND raise_time IS NOT NULL))
FROM connections WHERE channel_id = $1;

-- name: save_poll
UPDATE connections SET poll = $2, fetched_time = greatest(fetched_time, $3) WHERE channel_id = $1;

-- name: save_orders_in
UPDATE connections SET orders_in_time = greatest(orders_in_time, $2) WHERE channel_id = $1;

-- name: begin_scan
UPDATE connections SET drift_check_time = $2 WHERE channel_id = $1;

-- name: end_scan
UPDATE connections SET scan_time = $3 WHERE channel_id = $1 AND version::text = $2;

-- name: get_status
SELECT settings, orders_in_time, last_error, last_error_time, token_health, token_expire_time, drift_check_time, counted.*,
    (SELECT count(*) FROM orders WHERE channel_id = $1 AND waiting <> '')
FROM connections, LATERAL (
    SELECT count(figures),
        count(*) FILTER (WHERE unsent_time IS NOT NULL OR (urgent AND mark_time IS NOT NULL)),
        min(least(unsent_time, CASE WHEN urgent THEN mark_time END)),
        count(*) FILTER (WHERE error <> ''),
        count(*) FILTER (WHERE drift_time >= drift_check_time)
    FROM listings WHERE channel_id = $1
) AS counted
WHERE channel_id = $1;
