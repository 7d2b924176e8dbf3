-- name: GetCursor :one
SELECT sequence FROM cursors WHERE feed = @feed;

-- name: LockCursor :one
SELECT sequence FROM cursors WHERE feed = @feed FOR UPDATE;

-- name: ShareCursor :one
SELECT sequence FROM cursors WHERE feed = @feed FOR SHARE;

-- name: SaveCursor :exec
UPDATE cursors SET sequence = @sequence WHERE feed = @feed;

-- name: RescanAll :exec
UPDATE connections SET scan_time = NULL;

-- name: RescanChannels :exec
UPDATE connections SET scan_time = NULL WHERE channel_id = ANY(@channels::text[]);

-- name: AllowBitmaps :exec
-- A GIN index is read in no other way.
SET LOCAL enable_bitmapscan = on;

-- name: FindBySKUs :many
SELECT channel_id, listing_sku FROM listings WHERE skus && @skus;

-- name: FindByDependencies :many
SELECT channel_id, listing_sku FROM listings WHERE depends_on && @dependencies;

-- name: Mark :exec
UPDATE listings
SET marks = marks + 1, mark_time = coalesce(mark_time, now()),
    urgent = urgent OR @urgent::boolean, resolve = resolve OR @resolve::boolean, recheck = recheck OR @recheck::boolean,
    traded = traded OR @traded::boolean
FROM (
    SELECT l.channel, l.code
    FROM (SELECT DISTINCT channel, code FROM unnest(@channels::text[], @names::text[]) AS wanted (channel, code) ORDER BY 1, 2) AS wanted, LATERAL (
        SELECT channel_id AS channel, listing_sku AS code FROM listings WHERE (channel_id, listing_sku) = (wanted.channel, wanted.code) FOR NO KEY UPDATE
    ) AS l
) AS locked
WHERE (channel_id, listing_sku) = (locked.channel, locked.code);

-- name: SetListing :exec
-- Figures are forgotten with the ids that they were read under.
INSERT INTO listings AS l (channel_id, listing_sku, ids, platform_fulfilled, mapping_sequence)
SELECT channel_id, @listing, @ids, @platform_fulfilled, @sequence FROM connections WHERE connections.channel_id = @channel
ON CONFLICT (channel_id, listing_sku) DO UPDATE
SET ids = excluded.ids, platform_fulfilled = excluded.platform_fulfilled, mapping_sequence = excluded.mapping_sequence, deleted = false,
    figures = CASE WHEN l.ids = excluded.ids THEN l.figures END,
    revision = l.revision + (l.ids <> excluded.ids)::integer,
    marks = l.marks + 1, mark_time = coalesce(l.mark_time, now()), resolve = true, recheck = l.recheck OR @recheck::boolean
WHERE l.mapping_sequence <= excluded.mapping_sequence;

-- name: DeleteListing :exec
INSERT INTO listings AS l (channel_id, listing_sku, mapping_sequence, deleted)
SELECT channel_id, @listing, @sequence, true FROM connections WHERE connections.channel_id = @channel
ON CONFLICT (channel_id, listing_sku) DO UPDATE
SET deleted = true, mapping_sequence = excluded.mapping_sequence, marks = l.marks + 1, mark_time = coalesce(l.mark_time, now()), urgent = true
WHERE l.mapping_sequence < excluded.mapping_sequence;

-- name: DeleteUnseen :exec
-- Those that were deleted before are marked too while the platform has them, so that a scan has every listing read back.
UPDATE listings SET deleted = true, marks = marks + 1, mark_time = coalesce(mark_time, now()), recheck = true
WHERE listings.channel_id = @channel AND listings.listing_sku IN (
    SELECT l.listing_sku FROM listings AS l WHERE l.channel_id = @channel AND CASE WHEN l.deleted THEN l.slots IS NOT NULL ELSE l.mapping_sequence < @sequence END
    ORDER BY l.listing_sku FOR NO KEY UPDATE
);

-- name: WakeUnmappedOrders :exec
UPDATE orders SET due_time = now() + @delay::interval
WHERE (channel_id, order_id) IN (
    SELECT channel_id, order_id FROM orders
    WHERE waiting <> '' AND unmapped IS NOT NULL AND due_time > now() + @delay::interval
    ORDER BY 1, 2 FOR NO KEY UPDATE
);
