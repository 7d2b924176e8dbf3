-- +goose Up
-- An order that a platform shipped from its own warehouse has no reservation to be named by.
ALTER TABLE ledger_rows ADD COLUMN platform_order_id text COLLATE "C";
CREATE INDEX ledger_by_platform_order ON ledger_rows (channel_id, platform_order_id) WHERE platform_order_id IS NOT NULL;

CREATE OR REPLACE VIEW ledger AS
SELECT id + entry.position - 1 AS id, entry.quantity, occurred_at, record_time, reservation_id + entry.reservation_offset AS reservation_id,
       allotment_id, transfer_id, sku, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, caller, request_id, reason,
       channel_id, id AS row_id, lot, lot_assumed, platform_order_id
FROM ledger_rows,
LATERAL unnest(coalesce(shared_offsets, '{0}'), coalesce(shared_quantities, ARRAY[quantity]))
    WITH ORDINALITY AS entry (reservation_offset, quantity, position);
