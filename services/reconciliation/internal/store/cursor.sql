-- name: list_watched
SELECT id, watch_time FROM channels;

-- name: watch_channels
WITH started AS (
    INSERT INTO cursor (sequence) VALUES ($2) ON CONFLICT DO NOTHING
)
INSERT INTO channels (id) SELECT unnest($1::text[]) ORDER BY 1 ON CONFLICT DO NOTHING;

-- name: get_cursor
SELECT sequence FROM cursor;

-- name: lock_cursor
SELECT sequence FROM cursor FOR UPDATE;

-- name: save_cursor
UPDATE cursor SET sequence = $1, watermark = greatest(watermark, $2);

-- name: restart_cursor
WITH watched AS (
    UPDATE channels SET watch_time = now()
)
UPDATE cursor SET sequence = $1;
