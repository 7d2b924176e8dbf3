-- name: ListPlatforms :many
SELECT id FROM warehouses WHERE kind = 'platform';

-- name: ListLeadTimes :many
SELECT * FROM lead_times;

-- name: ListOpenDeliveries :many
SELECT * FROM deliveries WHERE open;

-- name: ListRoutes :many
-- How many deliveries each route has had, and the seconds that the latest took.
SELECT warehouse_id, origin_id, supplier, count(*) AS deliveries,
       (array_agg(extract(epoch FROM shelf_time - start_time)::bigint ORDER BY shelf_time DESC, id)
            FILTER (WHERE shelf_time IS NOT NULL))[1 : @max_samples::integer]::bigint[] AS seconds
FROM deliveries
WHERE state NOT IN ('cancelled', 'returning', 'returned')
GROUP BY warehouse_id, origin_id, supplier;

-- name: ListPackedKits :many
-- The kits that some warehouse packs. With a SKU, only those that it is or is in.
WITH RECURSIVE around (sku) AS (
    SELECT (sqlc.arg(sku)::text) COLLATE "C"
    UNION
    SELECT kit FROM kit_parts JOIN around ON part = around.sku
)
SELECT DISTINCT shelves.sku FROM shelves WHERE packed > 0 AND (sqlc.arg(sku)::text = '' OR shelves.sku IN (SELECT around.sku FROM around));

-- name: ListRecipes :many
-- Those of some kits, and of the kits inside them.
WITH RECURSIVE inside (kit, part, quantity) AS (
    SELECT kit, part, quantity FROM kit_parts WHERE kit = ANY (@kits::text[])
    UNION
    SELECT kit_parts.kit, kit_parts.part, kit_parts.quantity FROM kit_parts JOIN inside ON kit_parts.kit = inside.part
)
SELECT kit, part, quantity FROM inside ORDER BY kit, part;

-- name: ListShelvesOf :many
SELECT sku, warehouse_id FROM shelves WHERE sku = ANY (@skus::text[]);

-- name: ListShelvedSKUs :many
SELECT DISTINCT sku FROM shelves WHERE sku > @after ORDER BY sku LIMIT @max_rows;

-- name: GetNames :many
SELECT * FROM products WHERE sku = ANY (@skus::text[]);

-- name: GetSupplies :many
-- Each route's latest line of a SKU, which is one with a price if there is any, and the route's totals.
SELECT DISTINCT ON (sku, warehouse_id, origin_id, supplier)
       sku, warehouse_id, origin_id, supplier, amount, currency, priced_per,
       coalesce(sum(units) FILTER (WHERE start_time >= @since) OVER route, 0)::bigint AS units,
       (max(start_time) OVER route)::timestamptz AS last
FROM delivery_lines
JOIN deliveries USING (kind, id)
WHERE sku = ANY (@skus::text[])
WINDOW route AS (PARTITION BY sku, warehouse_id, origin_id, supplier)
ORDER BY sku, warehouse_id, origin_id, supplier, currency = '', start_time DESC, id;
