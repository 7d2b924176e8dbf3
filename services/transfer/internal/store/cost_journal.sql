-- name: GetCostJournal :one
SELECT head_sequence, currency FROM cost_journal;

-- name: LockCostJournal :one
SELECT head_sequence, currency FROM cost_journal FOR UPDATE;

-- name: AppendCostRecords :exec
-- As with events, the counter's row lock makes sequences gapless and in commit order.
WITH head AS (
    UPDATE cost_journal
    SET head_sequence = head_sequence + cardinality(@payloads::bytea[]), currency = coalesce(nullif(currency, ''), @currency::text)
    RETURNING head_sequence - cardinality(@payloads::bytea[]) AS previous, clock_timestamp() AS time
)
INSERT INTO cost_records (sequence, time, is_closing, payload)
SELECT previous + generate_series(1, cardinality(@payloads::bytea[])), time, @is_closing::boolean, unnest(@payloads::bytea[]) FROM head;

-- name: ListCostRecords :many
-- The running total ends a page before the row that would overfill it, unless that is its first.
SELECT sequence, time, payload
FROM (
    SELECT sequence, time, payload, sum(length(payload)) OVER (ORDER BY sequence) AS bytes
    FROM cost_records
    WHERE sequence > @after AND sequence <= @through
) AS page
WHERE bytes <= @max_bytes::bigint OR bytes = length(payload)
ORDER BY sequence;

-- name: ListClosings :many
SELECT sequence, time, payload FROM cost_records
WHERE is_closing AND sequence > @after AND sequence <= @through
ORDER BY sequence
LIMIT @max_rows;

-- name: GetLastClosing :one
SELECT sequence, time, payload FROM cost_records WHERE is_closing ORDER BY sequence DESC LIMIT 1;
