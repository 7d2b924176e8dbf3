-- name: CountDue :one
SELECT count(*) FROM (
    SELECT FROM listings WHERE channel_id = @channel AND due_time <= @now AND priority <= @priority LIMIT @max_rows
) AS due;

-- name: GetFed :many
SELECT fed.listing_sku, coalesce(feed.state, 'staged')::text AS state, fed.quantity, fed.wanted, fed.sold, fed.awaited, fed.risky, fed.rejection
FROM unnest(@names::text[]) AS asked (code), LATERAL (
    SELECT listing_sku, feed_id, quantity, wanted, sold, awaited, risky, rejection
    FROM fed_listings WHERE fed_listings.channel_id = @channel AND listing_sku = code OFFSET 0
) AS fed
LEFT JOIN listing_feeds AS feed ON feed.id = fed.feed_id;

-- name: StageFed :exec
INSERT INTO fed_listings (channel_id, listing_sku, quantity, wanted) VALUES (@channel, @listing, @quantity, @wanted)
ON CONFLICT (channel_id, listing_sku) DO UPDATE
SET feed_id = NULL, message = 0, quantity = excluded.quantity, wanted = excluded.wanted, sold = 0, awaited = true, risky = false, rejection = '';

-- name: SaveFed :exec
UPDATE fed_listings SET sold = @sold, awaited = @awaited, risky = @risky
WHERE channel_id = @channel AND listing_sku = @listing AND (sold, awaited, risky) <> (@sold, @awaited, @risky);

-- name: DropOvertaken :exec
DELETE FROM fed_listings AS fed
WHERE fed.channel_id = @channel AND fed.feed_id IS NULL AND NOT (
    fed.awaited AND coalesce((SELECT l.figures IS NOT NULL FROM listings AS l WHERE (l.channel_id, l.listing_sku) = (fed.channel_id, fed.listing_sku)), false)
);

-- name: CountStaged :one
SELECT count(*) FROM fed_listings WHERE channel_id = @channel AND feed_id IS NULL;

-- name: ListStaged :many
SELECT listing_sku, quantity FROM fed_listings WHERE channel_id = @channel AND feed_id IS NULL LIMIT @max_rows;

-- name: CreateFeed :one
INSERT INTO listing_feeds (channel_id, state, state_time) VALUES (@channel, @state, @now) RETURNING id;

-- name: FillFeed :exec
UPDATE fed_listings SET feed_id = @feed::bigint, message = chosen.position
FROM unnest(@names::text[]) WITH ORDINALITY AS chosen (code, position)
WHERE channel_id = @channel AND listing_sku = chosen.code;

-- name: ListFeeds :many
SELECT id, platform_id, state, state_time FROM listing_feeds WHERE channel_id = @channel ORDER BY id;

-- name: SaveFeed :exec
UPDATE listing_feeds SET platform_id = @platform_id, state = @state, state_time = @since WHERE id = @id;

-- name: RejectFed :exec
UPDATE fed_listings SET rejection = rejected.cause
FROM unnest(@messages::bigint[], @causes::text[]) AS rejected (number, cause)
WHERE feed_id = @feed::bigint AND message = rejected.number;

-- name: DeleteFeed :exec
DELETE FROM listing_feeds WHERE id = @id;

-- name: ListFedStandings :many
SELECT fed.listing_sku, fed.awaited, (fed.risky AND NOT l.platform_fulfilled)::boolean AS risky, l.visit_time,
    (l.figures IS NULL)::boolean AS withdrawn, (l.due_time IS NULL AND l.mark_time IS NULL)::boolean AS idle
FROM fed_listings AS fed, LATERAL (
    SELECT figures, platform_fulfilled, visit_time, due_time, mark_time
    FROM listings WHERE (listings.channel_id, listings.listing_sku) = (fed.channel_id, fed.listing_sku) OFFSET 0
) AS l
WHERE fed.feed_id = @feed::bigint AND (fed.awaited OR fed.risky OR l.figures IS NULL);

-- name: LockFeeds :exec
SELECT pg_advisory_xact_lock(hashtextextended('listing feeds/' || @channel::text, 0));
