-- name: GetPushBounds :one
SELECT pruned, last_push AS head, statement_timestamp() AS time
FROM riders JOIN receipts ON receipts.site_id = riders.site_id AND receipts.rider_id = riders.id
WHERE riders.site_id = @site AND riders.id = @rider;

-- name: ReadPushes :many
SELECT payload FROM pushes WHERE site_id = @site AND rider_id = @rider AND sequence > @after ORDER BY sequence LIMIT 100;

-- name: MarkSent :exec
UPDATE receipts SET sent = @through WHERE site_id = @site AND rider_id = @rider AND sent < @through;

-- name: Acknowledge :one
UPDATE receipts SET acknowledged = greatest(acknowledged, @through) WHERE site_id = @site AND rider_id = @rider RETURNING acknowledged;

-- name: ListUnacknowledged :many
SELECT payload, sequence <= sent AS sent
FROM receipts, LATERAL (
    SELECT sequence, payload
    FROM pushes
    WHERE pushes.site_id = receipts.site_id AND pushes.rider_id = receipts.rider_id
      AND sequence > greatest(acknowledged, CASE WHEN receipts.rider_id = @after_rider THEN @after_sequence::bigint END)
    ORDER BY sequence
    LIMIT @max_rows
) AS waiting
WHERE receipts.site_id = @site AND (@rider::text = '' OR receipts.rider_id = @rider) AND receipts.rider_id >= @after_rider
ORDER BY receipts.rider_id, sequence
LIMIT @max_rows;

-- name: PrunePushes :execrows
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
        WHERE time < now() - @age::interval
    ) AS old
    WHERE through IS NOT NULL
    LIMIT 1000
    FOR UPDATE OF receipts SKIP LOCKED
), pruned AS (
    DELETE FROM pushes USING due WHERE pushes.site_id = due.site_id AND pushes.rider_id = due.rider_id AND sequence <= through
)
UPDATE receipts SET pruned = through FROM due WHERE receipts.site_id = due.site_id AND receipts.rider_id = due.rider_id;
