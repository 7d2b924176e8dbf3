-- name: get_cursor
SELECT sequence FROM cursors WHERE feed = $1;

-- name: lock_cursor
SELECT sequence FROM cursors WHERE feed = $1 FOR UPDATE;

-- name: share_cursor
SELECT sequence FROM cursors WHERE feed = $1 FOR SHARE;

-- name: save_cursor
UPDATE cursors SET sequence = $2 WHERE feed = $1;

-- name: rescan_all
UPDATE connections SET scan_time = NULL;

-- name: rescan_channels
UPDATE connections SET scan_time = NULL WHERE channel_id = ANY($1);

-- name: allow_bitmaps
-- A GIN index is read in no other way.
SET LOCAL enable_bitmapscan = on;

-- name: find_by_skus
SELECT channel_id, listing_sku FROM listings WHERE skus && $1;

-- name: find_by_dependencies
SELECT channel_id, listing_sku FROM listings WHERE depends_on && $1;

-- name: mark
UPDATE listings
SET marks = marks + 1, mark_time = coalesce(mark_time, now()), urgent = urgent OR $3, resolve = resolve OR $4, recheck = recheck OR $5
FROM (
    SELECT l.* FROM (SELECT DISTINCT * FROM unnest($1::text[], $2::text[]) AS wanted (channel, code) ORDER BY 1, 2) AS wanted, LATERAL (
        SELECT channel_id AS channel, listing_sku AS code FROM listings WHERE (channel_id, listing_sku) = (wanted.channel, wanted.code) FOR NO KEY UPDATE
    ) AS l
) AS locked
WHERE (channel_id, listing_sku) = (locked.channel, locked.code);

-- name: set_listing
-- Figures are forgotten with the ids that they were read under.
INSERT INTO listings AS l (channel_id, listing_sku, ids, platform_fulfilled, mapping_sequence)
SELECT channel_id, $2, $3, $4, $5 FROM connections WHERE channel_id = $1
ON CONFLICT (channel_id, listing_sku) DO UPDATE
SET ids = excluded.ids, platform_fulfilled = excluded.platform_fulfilled, mapping_sequence = excluded.mapping_sequence,
    figures = CASE WHEN l.ids = excluded.ids THEN l.figures END,
    revision = l.revision + (l.ids <> excluded.ids)::integer,
    marks = l.marks + 1, mark_time = coalesce(l.mark_time, now()), resolve = true, recheck = l.recheck OR $6
WHERE l.mapping_sequence <= excluded.mapping_sequence;

-- name: delete_listing
DELETE FROM listings WHERE channel_id = $1 AND listing_sku = $2 AND mapping_sequence < $3;

-- name: delete_unseen
DELETE FROM listings WHERE channel_id = $1 AND mapping_sequence < $2;

-- name: wake_unmapped_orders
-- The delay lets a run of edits share one attempt.
UPDATE orders SET due_time = now() + interval '500 ms'
WHERE (channel_id, order_id) IN (
    SELECT channel_id, order_id FROM orders
    WHERE waiting <> '' AND unmapped IS NOT NULL AND due_time > now() + interval '500 ms'
    ORDER BY 1, 2 FOR NO KEY UPDATE
);
