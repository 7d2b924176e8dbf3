-- name: ListPostingsToRevise :many
SELECT postings.*
FROM unnest(@skus::text[], @starts::timestamptz[], @ends::timestamptz[]) AS wanted (sku, start, until)
JOIN postings ON postings.sku = wanted.sku AND postings.occurred_at >= wanted.start AND postings.occurred_at < wanted.until;

-- name: ListPartsToRevise :many
SELECT parts.*
FROM unnest(@skus::text[], @starts::timestamptz[], @ends::timestamptz[]) AS wanted (sku, start, until)
JOIN parts ON parts.sku = wanted.sku AND parts.occurred_at >= wanted.start AND parts.occurred_at < wanted.until;

-- name: ClearOpenPostings :exec
DELETE FROM postings USING unnest(@skus::text[], @moments::timestamptz[]) AS cleared (sku, moment)
WHERE postings.sku = cleared.sku AND postings.occurred_at = cleared.moment
    AND postings.booked_at >= @closed_until;

-- name: ClearParts :exec
DELETE FROM parts USING unnest(@skus::text[], @moments::timestamptz[]) AS cleared (sku, moment)
WHERE parts.sku = cleared.sku AND parts.occurred_at = cleared.moment;

-- name: ClearCheckpointsAfter :exec
DELETE FROM checkpoints USING unnest(@skus::text[], @moments::timestamptz[]) AS cleared (sku, moment)
WHERE checkpoints.sku = cleared.sku AND checkpoints.at > cleared.moment;

-- name: UnmarkSKUs :exec
DELETE FROM stale_skus WHERE sku = ANY(@skus::text[]);
