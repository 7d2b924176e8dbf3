-- name: list_overdue
SELECT head FROM transfers WHERE open AND NOT stuck AND (head ->> 'due_time')::timestamptz <= now() LIMIT $1;
