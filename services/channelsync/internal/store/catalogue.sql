-- name: OpenCatalogue :exec
INSERT INTO catalogues (channel_id, progress) SELECT channel_id, '{}' FROM connections WHERE connections.channel_id = @channel
ON CONFLICT DO NOTHING;

-- name: GetCatalogue :one
SELECT progress, fetch_time, asked_time, sweep_asked_time, (scan_time IS NOT NULL)::boolean AS scanned,
    ((SELECT min(id) FROM reviews WHERE reviews.channel_id = @channel) IS NOT NULL)::boolean AS has_reviews
FROM catalogues JOIN connections USING (channel_id)
WHERE catalogues.channel_id = @channel;

-- name: SaveCatalogue :exec
UPDATE catalogues SET progress = @progress, problem = @problem WHERE channel_id = @channel;

-- name: SaveFetchTime :exec
UPDATE catalogues SET fetch_time = nullif(@fetched::timestamptz, '0001-01-01Z') WHERE channel_id = @channel;

-- name: AskForOffers :exec
UPDATE catalogues SET asked_time = @now
WHERE catalogues.channel_id = @channel AND EXISTS (
    SELECT FROM unnest(@names::text[]) AS wanted (code)
    WHERE (SELECT true FROM offers WHERE offers.channel_id = @channel AND listing_sku = code AND NOT missing LIMIT 1) IS NULL
);

-- name: GetCatalogueStatus :one
SELECT (SELECT fetch_time FROM catalogues WHERE catalogues.channel_id = @channel) AS fetched,
    coalesce((SELECT problem FROM catalogues WHERE catalogues.channel_id = @channel), '')::text AS problem,
    EXISTS (SELECT FROM catalogues WHERE catalogues.channel_id = @channel AND progress -> 'whole' ->> 'error' <> '') AS failing,
    (SELECT count(*) FROM listings WHERE listings.channel_id = @channel AND gone AND NOT deleted) AS gone;

-- name: SaveOffers :exec
-- A listing that loses an offer is reviewed before the one that gains it.
WITH fetched AS (
    SELECT new.key, new.code, new.item, old.listing_sku AS former,
        coalesce(old.offer, '{}') || new.offer || jsonb_strip_nulls(jsonb_build_object(
            'former_title', CASE WHEN old.offer -> 'title' <> new.offer -> 'title' THEN old.offer -> 'title' END,
            'former_barcode', CASE WHEN old.offer -> 'barcode' <> new.offer -> 'barcode' THEN old.offer -> 'barcode' END
        )) AS offer,
        old.offer IS NULL OR old.missing OR NOT old.offer @> new.offer AS changed
    FROM unnest(@keys::text[], @names::text[], @items::text[], @offers::jsonb[]) AS new (key, code, item, offer)
    LEFT JOIN LATERAL (SELECT offer, missing, listing_sku FROM offers WHERE offers.channel_id = @channel AND offers.key = new.key OFFSET 0) AS old ON true
), saved AS (
    INSERT INTO offers AS o (channel_id, key, listing_sku, item, offer, was_fulfilled, round)
    SELECT @channel, key, code, item, offer, (offer -> 'platform_fulfilled')::boolean, @round FROM fetched ORDER BY key
    ON CONFLICT (channel_id, key) DO UPDATE
    SET listing_sku = excluded.listing_sku, item = excluded.item, offer = excluded.offer, missing = false,
        was_fulfilled = o.was_fulfilled OR excluded.was_fulfilled, round = greatest(o.round, excluded.round)
    WHERE o.round < excluded.round OR o.missing OR o.offer <> excluded.offer
)
INSERT INTO reviews (channel_id, listing_sku, changed)
SELECT @channel, due.code, due.gains FROM (
    SELECT former AS code, false AS gains FROM fetched WHERE former <> code
    UNION
    SELECT code, true FROM fetched WHERE changed
) AS due
ORDER BY due.gains;

-- name: MissOffersOfItems :exec
WITH missed AS (
    UPDATE offers SET missing = true
    WHERE offers.channel_id = @channel AND item = ANY(@items::text[]) AND item <> '' AND NOT missing AND key <> ALL(@keys::text[])
    RETURNING listing_sku
)
INSERT INTO reviews (channel_id, listing_sku) SELECT DISTINCT @channel, listing_sku FROM missed;

-- name: MissOffersOfRound :exec
UPDATE offers SET missing = true WHERE channel_id = @channel AND round < @round AND NOT missing;

-- name: ForgetOffers :exec
DELETE FROM offers WHERE channel_id = @channel AND missing AND round < @round;

-- name: ReviewAll :exec
INSERT INTO reviews (channel_id, listing_sku) SELECT channel_id, listing_sku FROM listings WHERE listings.channel_id = @channel AND NOT deleted;

-- name: AskForReviews :exec
-- A channel with no catalogue, as an own shop, has none.
INSERT INTO reviews (channel_id, listing_sku)
SELECT channel_id, code FROM unnest(@channels::text[], @names::text[]) AS wanted (channel, code) JOIN catalogues ON channel_id = wanted.channel;

-- name: ListReviews :many
SELECT id, listing_sku, changed FROM reviews WHERE channel_id = @channel ORDER BY id LIMIT @max_rows;

-- name: DeleteReviews :exec
DELETE FROM reviews WHERE channel_id = @channel AND id = ANY(@ids::bigint[]);

-- name: GetOffersByListing :many
SELECT offer, missing, was_fulfilled FROM unnest(@names::text[]) AS wanted (code), LATERAL (
    SELECT offer, missing, was_fulfilled FROM offers WHERE channel_id = @channel AND listing_sku = code ORDER BY key OFFSET 0
) AS o;

-- name: GetOffersByKey :many
SELECT offer, missing, was_fulfilled FROM unnest(@keys::text[]) AS wanted (code), LATERAL (
    SELECT offer, missing, was_fulfilled FROM offers WHERE channel_id = @channel AND key = code OFFSET 0
) AS o;

-- name: SaveGone :exec
UPDATE listings SET gone = @gone, marks = marks + 1, mark_time = coalesce(mark_time, now())
WHERE channel_id = @channel AND listing_sku = @listing;
