-- name: ListOverdue :many
SELECT head FROM transfers WHERE open AND NOT stuck AND (head ->> 'due_time')::timestamptz <= now() LIMIT @max_rows;
