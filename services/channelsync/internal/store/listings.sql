-- name: list_marked
SELECT listing_sku FROM listings WHERE channel_id = $1 AND mark_time IS NOT NULL ORDER BY urgent DESC, mark_time LIMIT $2;

-- name: list_due
SELECT listing_sku FROM listings WHERE channel_id = $1 AND due_time <= $2 ORDER BY priority, due_time LIMIT $3;

-- name: list_figures
SELECT listing_sku FROM listings JOIN connections USING (channel_id)
WHERE channel_id = $1 AND listing_sku > $2 AND ($3 = '' OR listing_sku = $3) AND figures IS NOT NULL
    AND (NOT $4 OR unsent_time IS NOT NULL) AND (NOT $5 OR error <> '') AND (NOT $6 OR drift_time >= drift_check_time)
ORDER BY listing_sku
LIMIT $7;

-- name: get_listings
SELECT listing_sku, ids, platform_fulfilled, marks, mark_time, urgent, resolve, recheck,
    revision, figures, priority, due_time, raise_time, unsent_time, visit_time, drift_time, failures, error
FROM unnest($2::text[]) WITH ORDINALITY AS wanted (code, position), LATERAL (
    SELECT * FROM listings WHERE channel_id = $1 AND listing_sku = code OFFSET 0
) AS l
ORDER BY position;

-- name: save_recipe
UPDATE listings SET skus = $3, depends_on = $4, wake_time = least(wake_time, $5) WHERE channel_id = $1 AND listing_sku = $2;

-- name: save_listing
-- $3 is the count of marks that the save takes care of, or 0. Changes no row if another has saved since.
UPDATE listings
SET mark_time = CASE WHEN marks <> $3 THEN mark_time END,
    urgent = urgent AND marks <> $3, resolve = resolve AND marks <> $3, recheck = recheck AND marks <> $3,
    revision = revision + 1, figures = $5, priority = $6, due_time = $7, raise_time = $8, unsent_time = $9, visit_time = $10,
    drift_time = $11, failures = $12, error = $13, wake_time = least(wake_time, $14)
WHERE channel_id = $1 AND listing_sku = $2 AND revision = $4;

-- name: forget_figures
UPDATE listings
SET figures = NULL, revision = revision + 1, marks = marks + 1, mark_time = coalesce(mark_time, now()), urgent = true
WHERE channel_id = $1 AND listing_sku = ANY($2);

-- name: wake_listings
UPDATE listings SET wake_time = NULL, marks = marks + 1, mark_time = coalesce(mark_time, now()), resolve = true, recheck = true
WHERE channel_id = $1 AND listing_sku IN (
    SELECT listing_sku FROM listings WHERE channel_id = $1 AND wake_time <= $2 ORDER BY wake_time LIMIT 1000 FOR NO KEY UPDATE SKIP LOCKED
);

-- name: release_raises
UPDATE listings SET raise_time = NULL, due_time = coalesce(due_time, $2)
WHERE channel_id = $1 AND listing_sku IN (
    SELECT listing_sku FROM listings WHERE channel_id = $1 AND raise_time <= $3 ORDER BY raise_time LIMIT 1000 FOR NO KEY UPDATE SKIP LOCKED
);
