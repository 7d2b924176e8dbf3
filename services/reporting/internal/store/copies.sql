-- name: ClearProducts :exec
WITH parts AS (DELETE FROM kit_parts) DELETE FROM products;

-- name: SaveProducts :exec
WITH parts AS (DELETE FROM kit_parts WHERE kit = ANY (@skus::text[]))
INSERT INTO products (sku, name) SELECT unnest(@skus::text[]), unnest(@names::text[])
ON CONFLICT (sku) DO UPDATE SET name = excluded.name WHERE products.name <> excluded.name;

-- name: AddKitParts :exec
INSERT INTO kit_parts (kit, part, quantity)
SELECT kit, part, sum(quantity) FROM unnest(@kits::text[], @parts::text[], @quantities::bigint[]) AS new (kit, part, quantity)
GROUP BY kit, part;

-- name: ClearWarehouses :exec
DELETE FROM warehouses;

-- name: AddWarehouses :exec
INSERT INTO warehouses (id, kind, name, country, time_zone)
SELECT unnest(@ids::text[]), unnest(@kinds::text[]), unnest(@names::text[]), unnest(@countries::text[]), unnest(@time_zones::text[]);

-- name: ClearLeadTimes :exec
DELETE FROM lead_times;

-- name: AddLeadTimes :exec
INSERT INTO lead_times (warehouse_id, origin_id, supplier, days)
SELECT unnest(@warehouse_ids::text[]), unnest(@origins::text[]), unnest(@suppliers::text[]), unnest(@days::integer[]);

-- name: ClearLots :exec
DELETE FROM lots;

-- name: SaveLots :exec
INSERT INTO lots (sku, lot, expiry_date)
SELECT unnest(@skus::text[]), unnest(@lots::text[]), unnest(@expiry_dates::text[])::date
ON CONFLICT (sku, lot) DO UPDATE SET expiry_date = excluded.expiry_date;

-- name: ClearDeliveries :exec
WITH lines AS (DELETE FROM delivery_lines) DELETE FROM deliveries;

-- name: SaveDelivery :exec
WITH lines AS (DELETE FROM delivery_lines WHERE delivery_lines.kind = @kind AND delivery_lines.id = @id)
INSERT INTO deliveries (kind, id, warehouse_id, origin_id, supplier, state, open, stuck, eta, start_time, shelf_time)
VALUES (@kind, @id, @warehouse_id, @origin_id, @supplier, @state, @open, @stuck,
        nullif(@eta::timestamptz, '0001-01-01Z'), @start_time, nullif(@shelf_time::timestamptz, '0001-01-01Z'))
ON CONFLICT (kind, id) DO UPDATE
SET supplier = excluded.supplier, state = excluded.state, open = excluded.open, stuck = excluded.stuck, eta = excluded.eta,
    start_time = excluded.start_time, shelf_time = excluded.shelf_time;

-- name: AddDeliveryLines :exec
INSERT INTO delivery_lines (kind, id, sku, units, amount, currency, priced_per)
SELECT @kind::text, @id::text, unnest(@skus::text[]), unnest(@units::bigint[]), unnest(@amounts::bigint[]), unnest(@currencies::text[]),
       unnest(@priced_per::bigint[]);
