-- name: ListFormerChannels :many
-- One that is orphaned is known to have been the account's, and has no connection now.
SELECT former.channel_id, (former.account IS NOT NULL AND connections.channel_id IS NULL)::boolean AS orphaned
FROM former_connections AS former LEFT JOIN connections USING (channel_id)
WHERE former.account IS NULL OR former.account = @account::text
ORDER BY former.channel_id;

-- name: LockAccount :exec
SELECT pg_advisory_xact_lock(hashtextextended('account/' || @account::text, 0));

-- name: ListHolders :many
SELECT order_id, channel_id FROM orders WHERE channel_id = ANY(@channels::text[]) AND order_id = ANY(@ids::text[]);

-- name: GetLeastOrdersIn :one
SELECT min(coalesce(orders_in_time, '0001-01-01Z'))::timestamptz AS orders_in FROM connections WHERE channel_id = ANY(@channels::text[]);

-- name: ListKeptListings :many
-- Its slots outlast the moment for which a listing's figures are forgotten.
SELECT DISTINCT listing_sku FROM listings
WHERE channel_id = ANY(@channels::text[]) AND listing_sku = ANY(@names::text[])
    AND (figures IS NOT NULL OR slots::jsonb @> '[{"care": "managed"}]');
