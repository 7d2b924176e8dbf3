-- name: ListCursors :many
SELECT * FROM cursors ORDER BY source;

-- name: LockCursor :one
INSERT INTO cursors (source, stage, sequence, token) VALUES (@source, '', 0, '')
ON CONFLICT (source) DO UPDATE SET source = excluded.source
RETURNING *;

-- name: SaveCursor :exec
UPDATE cursors SET stage = @stage, sequence = @sequence, token = @token WHERE source = @source;

-- name: NoteReadThrough :exec
INSERT INTO cursors (source, stage, sequence, token, read_through) VALUES (@source, '', 0, '', nullif(@read_through::timestamptz, '0001-01-01Z'))
ON CONFLICT (source) DO UPDATE SET read_through = excluded.read_through
WHERE cursors.read_through IS NULL OR cursors.read_through < excluded.read_through;

-- name: GetReadThrough :one
SELECT read_through FROM cursors WHERE source = @source AND read_through IS NOT NULL;

-- name: DropCopies :exec
TRUNCATE cursors, products, kit_parts, warehouses, lots, deliveries, delivery_lines, lead_times, shelves, holds, advice;
