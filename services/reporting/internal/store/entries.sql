-- name: MarkSKUs :exec
INSERT INTO stale_skus (sku, since)
SELECT sku, since FROM unnest(@skus::text[], @since::timestamptz[]) AS new (sku, since)
ON CONFLICT (sku) DO UPDATE SET since = excluded.since WHERE excluded.since < stale_skus.since;

-- name: GetFirstBooked :one
SELECT min(booked_at)::timestamptz AS first_booked FROM entries;

-- name: RebookEntries :exec
UPDATE entries SET booked_at = CASE WHEN occurred_at < @closed_until::timestamptz THEN @late_booked_at::timestamptz ELSE occurred_at END
WHERE booked_at >= @closed_until::timestamptz AND booked_at <> occurred_at;

-- name: MarkLatePostings :exec
INSERT INTO stale_skus (sku, since)
SELECT sku, min(occurred_at) FROM postings WHERE booked_at >= @closed_until AND booked_at <> occurred_at GROUP BY sku
ON CONFLICT (sku) DO UPDATE SET since = excluded.since WHERE excluded.since < stale_skus.since;
