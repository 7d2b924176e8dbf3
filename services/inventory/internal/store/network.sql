-- name: get_network_stamp
SELECT stamp::text FROM network;

-- name: restamp_network
-- Its row lock also makes edits of the network take turns.
UPDATE network SET stamp = DEFAULT;

-- name: list_warehouses
SELECT id, kind, country, name FROM warehouses WHERE id > $1 ORDER BY id LIMIT $2;

-- name: list_channels
SELECT id, warehouse_ids, allow_split, safety_buffer, priority, allow_cross_border_relocation, revision
FROM channels WHERE id > $1 ORDER BY id LIMIT $2;

-- name: insert_warehouse
INSERT INTO warehouses (id, kind, country, name) VALUES ($1, $2, $3, $4);

-- name: save_channel
INSERT INTO channels (id, warehouse_ids, allow_split, safety_buffer, priority, allow_cross_border_relocation, revision)
VALUES ($1, $2, $3, $4, $5, $6, $7)
ON CONFLICT (id) DO UPDATE
SET warehouse_ids = $2, allow_split = $3, safety_buffer = $4, priority = $5, allow_cross_border_relocation = $6, revision = $7;
