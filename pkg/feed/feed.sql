-- name: AppendEvents :exec
-- The counter's row lock is held to the commit, which makes sequences gapless and in commit
-- order. A plain sequence gives neither.
WITH head AS (
    UPDATE feed SET head_sequence = head_sequence + cardinality(@payloads::bytea[])
    RETURNING head_sequence - cardinality(@payloads::bytea[]) AS previous, clock_timestamp() AS time
)
INSERT INTO events (sequence, time, payload)
SELECT previous + position, time, payload
FROM head, unnest(@payloads::bytea[]) WITH ORDINALITY AS appended (payload, position);

-- name: GetBounds :one
SELECT pruned_sequence AS pruned, head_sequence AS head, statement_timestamp() AS time FROM feed;

-- name: ReadEvents :many
-- The running total ends a chunk before the event that would overfill it, unless that is its first.
SELECT sequence, time, payload
FROM (
    SELECT sequence, time, payload, sum(length(payload)) OVER (ORDER BY sequence) AS bytes
    FROM events
    WHERE sequence > @after AND sequence <= @through
) AS chunk
WHERE bytes <= @max_bytes::bigint OR sequence = sqlc.arg(after) + 1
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
