-- name: insert_site
INSERT INTO sites (id, name, warehouse_ids) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING;

-- name: save_site
UPDATE sites SET name = $2, warehouse_ids = $3, revision = $4 WHERE id = $1;

-- name: get_site
SELECT id, name, warehouse_ids, revision FROM sites WHERE id = $1;

-- name: list_sites
SELECT id, name, warehouse_ids, revision FROM sites WHERE id > $1 ORDER BY id LIMIT $2;

-- name: get_rider
SELECT site_id, id, name, on_shift, capacity, open_tasks, last_push, assign_time, revision
FROM riders WHERE site_id = $1 AND id = $2;

-- name: save_rider
WITH receipt AS (
    INSERT INTO receipts (site_id, rider_id) VALUES ($1, $2) ON CONFLICT DO NOTHING
)
INSERT INTO riders (site_id, id, name, on_shift, capacity, revision) VALUES ($1, $2, $3, $4, $5, $6)
ON CONFLICT (site_id, id) DO UPDATE SET name = excluded.name, on_shift = excluded.on_shift, capacity = excluded.capacity, revision = excluded.revision;

-- name: list_riders
SELECT site_id, id, name, on_shift, capacity, open_tasks, last_push, assign_time, revision
FROM riders WHERE site_id = $1 AND id > $2 ORDER BY id LIMIT $3;
