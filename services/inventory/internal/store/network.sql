-- name: GetNetworkStamp :one
SELECT stamp::text AS stamp FROM network;

-- name: RestampNetwork :exec
-- Its row lock also makes edits of the network take turns.
UPDATE network SET stamp = DEFAULT;

-- name: ListWarehouses :many
SELECT * FROM warehouses WHERE id > @after ORDER BY id LIMIT @max_rows;

-- name: ListChannels :many
SELECT * FROM channels WHERE id > @after ORDER BY id LIMIT @max_rows;

-- name: SaveWarehouse :exec
INSERT INTO warehouses (id, kind, country, name, time_zone, min_shelf_life_days, created_with, revision)
VALUES (@id, @kind, @country, @name, @time_zone, @min_shelf_life_days, @created_with, @revision)
ON CONFLICT (id) DO UPDATE
SET name = excluded.name, time_zone = excluded.time_zone, min_shelf_life_days = excluded.min_shelf_life_days, revision = excluded.revision;

-- name: SaveChannel :exec
INSERT INTO channels (id, warehouse_ids, allow_split, safety_buffer, priority, allow_cross_border_relocation, revision, warehouses_by_country)
VALUES (@id, @warehouse_ids, @allow_split, @safety_buffer, @priority, @allow_cross_border_relocation, @revision, @warehouses_by_country)
ON CONFLICT (id) DO UPDATE
SET warehouse_ids = excluded.warehouse_ids, allow_split = excluded.allow_split, safety_buffer = excluded.safety_buffer,
    priority = excluded.priority, allow_cross_border_relocation = excluded.allow_cross_border_relocation, revision = excluded.revision,
    warehouses_by_country = excluded.warehouses_by_country;
