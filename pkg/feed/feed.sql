-- name: AppendEvents :exec
-- The counter's row lock is held to the commit, which makes sequences gapless and in commit
-- order. A plain sequence gives neither.
WITH head AS (
    UPDATE feed SET head_sequence = head_sequence + @events::bigint
    RETURNING head_sequence - @events::bigint AS previous, clock_timestamp() AS time
)
INSERT INTO events (sequence, time, payload)
SELECT previous + unnest(@positions::bigint[]), time, unnest(@payloads::bytea[]) FROM head;

-- name: GetBounds :one
SELECT pruned_sequence AS pruned, head_sequence AS head, statement_timestamp() AS time FROM feed;

-- name: ReadEvents :many
-- The running total ends a chunk before the row that would overfill it, unless that is its first.
SELECT sequence, time, payload
FROM (
    SELECT sequence, time, payload, sum(length(payload)) OVER (ORDER BY sequence) AS bytes
    FROM events
    WHERE sequence > @after AND sequence <= @through
) AS chunk
WHERE bytes <= @max_bytes::bigint OR bytes = length(payload)
ORDER BY sequence;

-- name: PruneEvents :execrows
-- Times rise with sequences, so only the oldest events need a look.
WITH pruned AS (
    DELETE FROM events
    WHERE sequence <= (
        SELECT max(sequence)
        FROM (SELECT sequence, time FROM events ORDER BY sequence LIMIT 10000) AS oldest
        WHERE time < now() - @age::interval
    )
    RETURNING sequence
)
UPDATE feed SET pruned_sequence = greatest(pruned_sequence, (SELECT max(sequence) FROM pruned))
WHERE EXISTS (SELECT FROM pruned);
