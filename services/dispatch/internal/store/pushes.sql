-- name: get_push_bounds
SELECT pruned, last_push, statement_timestamp()
FROM riders JOIN receipts ON receipts.site_id = riders.site_id AND receipts.rider_id = riders.id
WHERE riders.site_id = $1 AND riders.id = $2;

-- name: read_pushes
SELECT payload, false FROM pushes WHERE site_id = $1 AND rider_id = $2 AND sequence > $3 ORDER BY sequence LIMIT 100;

-- name: mark_sent
UPDATE receipts SET sent = $3 WHERE site_id = $1 AND rider_id = $2 AND sent < $3;

-- name: acknowledge
UPDATE receipts SET acknowledged = greatest(acknowledged, $3) WHERE site_id = $1 AND rider_id = $2 RETURNING acknowledged;

-- name: list_unacknowledged
SELECT payload, sequence <= sent
FROM receipts, LATERAL (
    SELECT sequence, payload
    FROM pushes
    WHERE site_id = receipts.site_id AND rider_id = receipts.rider_id
      AND sequence > greatest(acknowledged, CASE WHEN receipts.rider_id = $3 THEN $4::bigint END)
    ORDER BY sequence
    LIMIT $5
) AS waiting
WHERE site_id = $1 AND ($2 = '' OR rider_id = $2) AND rider_id >= $3
ORDER BY rider_id, sequence
LIMIT $5;

-- name: prune_pushes
-- A rider's times rise with its sequences, so only its oldest pushes need a look.
WITH due AS (
    SELECT site_id, rider_id, through
    FROM receipts, LATERAL (
        SELECT max(sequence) AS through
        FROM (
            SELECT sequence, time FROM pushes
            WHERE site_id = receipts.site_id AND rider_id = receipts.rider_id
            ORDER BY sequence
            LIMIT 20
        ) AS oldest
        WHERE time < now() - $1::interval
    ) AS old
    WHERE through IS NOT NULL
    LIMIT 1000
    FOR UPDATE OF receipts SKIP LOCKED
), pruned AS (
    DELETE FROM pushes USING due WHERE pushes.site_id = due.site_id AND pushes.rider_id = due.rider_id AND sequence <= through
)
UPDATE receipts SET pruned = through FROM due WHERE receipts.site_id = due.site_id AND receipts.rider_id = due.rider_id;
