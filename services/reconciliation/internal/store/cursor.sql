-- name: ListWatched :many
SELECT id, watch_time FROM channels;

-- name: WatchChannels :exec
WITH started AS (
    INSERT INTO cursor (sequence) VALUES (@head) ON CONFLICT DO NOTHING
)
INSERT INTO channels (id) SELECT unnest(@channel_ids::text[]) ORDER BY 1 ON CONFLICT DO NOTHING;

-- name: GetCursor :one
SELECT sequence FROM cursor;

-- name: LockCursor :one
SELECT sequence FROM cursor FOR UPDATE;

-- name: SaveCursor :exec
UPDATE cursor SET sequence = @sequence, watermark = greatest(watermark, @watermark::timestamptz);

-- name: RestartCursor :exec
WITH watched AS (
    UPDATE channels SET watch_time = now()
)
UPDATE cursor SET sequence = @head;
