-- name: GetEntriesAhead :one
-- The id that ends the next stretch of entries, which is @after if there are none.
SELECT coalesce(max(id), @after)::bigint AS through FROM (SELECT id FROM entries WHERE id > @after ORDER BY id LIMIT @max_rows) AS stretch;

-- name: ListEntriesBySKU :many
SELECT sku, occurred_at, record_time, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause,
       channel_id, order_id, allotment_id, transfer_id, purchase_order_id, kit_sku, ahead_of_receipt
FROM entries
WHERE id > @after AND id <= @through
ORDER BY sku, id;

-- name: ClearShelves :exec
WITH held AS (DELETE FROM holds) DELETE FROM shelves;

-- name: GetShelves :many
SELECT * FROM shelves WHERE sku = ANY (@skus::text[]);

-- name: SaveShelves :exec
INSERT INTO shelves (sku, warehouse_id, free, allotted, withheld, arrived, packed, last_packed, coming, drafts, history)
SELECT unnest(@skus::text[]), unnest(@warehouse_ids::text[]), unnest(@free::bigint[]), unnest(@allotted::bigint[]),
       unnest(@withheld::bigint[]), unnest(@arrived::bigint[]), unnest(@packed::bigint[]), unnest(@last_packed::integer[]),
       nullif(unnest(@coming::text[]), '')::json, nullif(unnest(@drafts::text[]), '')::json, unnest(@histories::bytea[])
ON CONFLICT (sku, warehouse_id) DO UPDATE
SET free = excluded.free, allotted = excluded.allotted, withheld = excluded.withheld, arrived = excluded.arrived, packed = excluded.packed,
    last_packed = excluded.last_packed, coming = excluded.coming, drafts = excluded.drafts, history = excluded.history;

-- name: TakeHolds :many
-- Each is looked up alone. A join that was planned while the table was empty would compare every hold with every key.
DELETE FROM holds WHERE ctid = ANY (ARRAY(
    SELECT (
        SELECT h.ctid FROM holds AS h
        WHERE (h.sku, h.order_id, h.channel_id, h.warehouse_id) = (wanted.sku, wanted.order_id, wanted.channel_id, wanted.warehouse_id)
    )
    FROM unnest(@skus::text[], @warehouse_ids::text[], @channel_ids::text[], @order_ids::text[]) AS wanted (sku, warehouse_id, channel_id, order_id)
))
RETURNING holds.*;

-- name: AddHolds :exec
INSERT INTO holds (sku, warehouse_id, channel_id, order_id, units, day)
SELECT unnest(@skus::text[]), unnest(@warehouse_ids::text[]), unnest(@channel_ids::text[]), unnest(@order_ids::text[]),
       unnest(@units::bigint[]), unnest(@days::integer[]);
