-- name: InsertSite :execrows
INSERT INTO sites (id, name, warehouse_ids) VALUES (@id, @name, @warehouse_ids) ON CONFLICT DO NOTHING;

-- name: SaveSite :exec
UPDATE sites SET name = @name, warehouse_ids = @warehouse_ids, revision = @revision WHERE id = @id;

-- name: GetSite :one
SELECT sites.* FROM sites WHERE id = @id;

-- name: ListSites :many
SELECT sites.* FROM sites WHERE id > @after ORDER BY id LIMIT @max_rows;

-- name: GetRider :one
SELECT riders.* FROM riders WHERE site_id = @site AND id = @id;

-- name: SaveRider :exec
WITH receipt AS (
    INSERT INTO receipts (site_id, rider_id) VALUES (@site, @id) ON CONFLICT DO NOTHING
)
INSERT INTO riders (site_id, id, name, on_shift, capacity, revision) VALUES (@site, @id, @name, @on_shift, @capacity, @revision)
ON CONFLICT (site_id, id) DO UPDATE SET name = excluded.name, on_shift = excluded.on_shift, capacity = excluded.capacity, revision = excluded.revision;

-- name: ListRiders :many
SELECT riders.* FROM riders WHERE site_id = @site AND id > @after ORDER BY id LIMIT @max_rows;
