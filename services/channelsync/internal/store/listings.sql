-- name: ListMarked :many
SELECT listing_sku FROM listings WHERE channel_id = @channel AND mark_time IS NOT NULL ORDER BY urgent DESC, mark_time LIMIT @max_rows;

-- name: ListDue :many
SELECT listing_sku FROM listings WHERE channel_id = @channel AND due_time <= @now ORDER BY priority, due_time LIMIT @max_rows;

-- name: ListFigures :many
SELECT listing_sku FROM listings
WHERE listings.channel_id = @channel AND listing_sku > @after
    AND (figures IS NOT NULL OR unsent_time IS NOT NULL OR @unmanaged::boolean OR @gone::boolean OR slots::jsonb @> '[{"known": true}]')
    AND (NOT @gone OR (gone AND NOT deleted))
    AND (@listing::text = '' OR listing_sku = @listing)
    AND (NOT @unsent::boolean OR unsent_time IS NOT NULL)
    AND (NOT @failing::boolean OR error <> '')
    AND (NOT @unmanaged::boolean OR sells_unmanaged)
    AND (NOT @exposed::boolean OR exposure > 0 OR unlimited <> '')
    AND (NOT @drifted::boolean OR drift_time >= (SELECT drift_check_time FROM connections WHERE connections.channel_id = @channel))
ORDER BY listing_sku
LIMIT @max_rows;

-- name: GetListings :many
SELECT listing_sku, ids, platform_fulfilled, deleted, gone, marks, mark_time, urgent, resolve, recheck, traded,
    parts, shares, revision, figures, priority, due_time, raise_time, unsent_time, visit_time, drift_time, failures, error,
    slots, addresses, unwritable, exposed_time
FROM unnest(@names::text[]) WITH ORDINALITY AS wanted (code, position), LATERAL (
    SELECT listing_sku, ids, platform_fulfilled, deleted, gone, marks, mark_time, urgent, resolve, recheck, traded,
        parts, shares, revision, figures, priority, due_time, raise_time, unsent_time, visit_time, drift_time, failures, error,
        slots, addresses, unwritable, exposed_time
    FROM listings WHERE channel_id = @channel AND listing_sku = code OFFSET 0
) AS l
ORDER BY position;

-- name: SaveRecipe :exec
UPDATE listings
SET parts = @parts, skus = coalesce(@skus::text[], '{}'), depends_on = coalesce(@depends_on::text[], '{}'),
    wake_time = least(wake_time, nullif(@until::timestamptz, '0001-01-01Z'))
WHERE channel_id = @channel AND listing_sku = @listing;

-- name: SaveListing :execrows
-- marks is the count of marks that the save takes care of, or 0. Changes no row if another has saved since.
UPDATE listings
SET mark_time = CASE WHEN marks <> @marks THEN mark_time END,
    urgent = urgent AND marks <> @marks, resolve = resolve AND marks <> @marks, recheck = recheck AND marks <> @marks,
    traded = traded AND marks <> @marks,
    revision = revision + 1, figures = @figures, priority = @priority, failures = @failures, error = @error,
    slots = @slots, addresses = @addresses, unwritable = @unwritable, change = @change, sells_unmanaged = @sells_unmanaged, exposure = @exposure,
    unlimited = @unlimited, exposed_time = nullif(@exposed::timestamptz, '0001-01-01Z'),
    due_time = nullif(@due::timestamptz, '0001-01-01Z'),
    raise_time = nullif(@raise::timestamptz, '0001-01-01Z'),
    unsent_time = nullif(@unsent::timestamptz, '0001-01-01Z'),
    visit_time = nullif(@visited::timestamptz, '0001-01-01Z'),
    drift_time = nullif(@drifted::timestamptz, '0001-01-01Z'),
    wake_time = least(wake_time, nullif(@verify::timestamptz, '0001-01-01Z'))
WHERE channel_id = @channel AND listing_sku = @listing AND revision = @revision;

-- name: ForgetFigures :exec
UPDATE listings
SET figures = NULL, revision = revision + 1, marks = marks + 1, mark_time = coalesce(mark_time, now()), urgent = true
WHERE channel_id = @channel AND listing_sku = ANY(@names::text[]);

-- name: WakeListings :exec
-- With IN, a plan that was made for an empty table runs the inner query once for each of the channel's listings.
UPDATE listings SET wake_time = NULL, marks = marks + 1, mark_time = coalesce(mark_time, now()), resolve = true, recheck = true
WHERE listings.channel_id = @channel AND listings.listing_sku = ANY(ARRAY(
    SELECT l.listing_sku FROM listings AS l WHERE l.channel_id = @channel AND l.wake_time <= @now
    ORDER BY l.wake_time LIMIT 1000 FOR NO KEY UPDATE SKIP LOCKED
));

-- name: ReleaseRaises :exec
UPDATE listings SET raise_time = NULL, due_time = least(listings.due_time, @now)
WHERE listings.channel_id = @channel AND listings.listing_sku = ANY(ARRAY(
    SELECT l.listing_sku FROM listings AS l WHERE l.channel_id = @channel AND l.raise_time <= @orders_in
    ORDER BY l.raise_time LIMIT 1000 FOR NO KEY UPDATE SKIP LOCKED
));

-- name: ListOwners :many
SELECT listing_sku AS listing, addresses, platform_fulfilled FROM listings
WHERE channel_id = @channel AND addresses && @addresses AND NOT deleted
    AND (figures IS NOT NULL OR platform_fulfilled OR slots::jsonb @> '[{"care": "managed"}]');
