-- name: append
-- The counter's row lock is held to the commit, which makes sequences gapless and in commit
-- order. A plain sequence gives neither.
WITH head AS (
    UPDATE feed SET head_sequence = head_sequence + cardinality($1::bytea[])
    RETURNING head_sequence - cardinality($1::bytea[]) AS previous, clock_timestamp() AS time
)
INSERT INTO events (sequence, time, payload)
SELECT previous + position, time, payload
FROM head, unnest($1::bytea[]) WITH ORDINALITY AS appended (payload, position);

-- name: bounds
SELECT pruned_sequence, head_sequence, statement_timestamp() FROM feed;

-- name: read
-- The running total ends a chunk before the event that would overfill it, unless that is its first.
SELECT sequence, time, payload
FROM (
    SELECT *, sum(length(payload)) OVER (ORDER BY sequence) AS bytes
    FROM events
    WHERE sequence > $1 AND sequence <= $2
) AS chunk
WHERE bytes <= $3 OR sequence = $1 + 1
ORDER BY sequence;

-- name: prune
-- Times rise with sequences, so only the oldest events need a look.
WITH pruned AS (
    DELETE FROM events
    WHERE sequence <= (
        SELECT max(sequence)
        FROM (SELECT sequence, time FROM events ORDER BY sequence LIMIT 10000) AS oldest
        WHERE time < now() - $1::interval
    )
    RETURNING sequence
)
UPDATE feed SET pruned_sequence = greatest(pruned_sequence, (SELECT max(sequence) FROM pruned))
WHERE EXISTS (SELECT FROM pruned);
