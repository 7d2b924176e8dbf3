-- name: lock_transfer
SELECT pg_advisory_xact_lock(hashtextextended('transfer/' || $1, 0));

-- name: get_head
SELECT head FROM transfers WHERE id = $1;

-- name: get_lines
SELECT lines FROM transfers WHERE id = $1;

-- name: get_begun
SELECT id, request_id, step FROM attempts WHERE transfer_id = $1 AND plan IS NOT NULL;

-- name: get_clock
SELECT clock_timestamp();

-- name: save_head
UPDATE transfers SET head = $2 WHERE id = $1;

-- name: append_timeline
INSERT INTO timeline (transfer_id, entry) VALUES ($1, $2) ON CONFLICT DO NOTHING;
