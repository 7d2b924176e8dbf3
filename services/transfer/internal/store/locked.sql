-- name: LockTransfer :exec
SELECT pg_advisory_xact_lock(hashtextextended('transfer/' || @id::text, 0));

-- name: GetHead :many
-- Finds none before the transfer's first step has ended.
SELECT head FROM transfers WHERE id = @id;

-- name: GetLines :one
SELECT lines FROM transfers WHERE id = @id;

-- name: GetBegun :many
SELECT id, request_id, step FROM attempts WHERE transfer_id = @transfer_id AND plan IS NOT NULL;

-- name: GetClock :one
SELECT clock_timestamp();

-- name: SaveHead :exec
UPDATE transfers SET head = @head WHERE id = @id;

-- name: AppendTimeline :exec
INSERT INTO timeline (transfer_id, entry) VALUES (@transfer_id, @entry) ON CONFLICT DO NOTHING;
