-- +goose Up
ALTER TABLE ledger_rows
    ADD COLUMN kit_sku          text COLLATE "C", -- what was packed or unpacked
    ADD COLUMN ahead_of_receipt boolean NOT NULL DEFAULT false;

CREATE OR REPLACE VIEW ledger AS
SELECT id + entry.position - 1 AS id, entry.quantity, occurred_at, record_time, reservation_id + entry.reservation_offset AS reservation_id,
       allotment_id, transfer_id, sku, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, caller, request_id, reason,
       channel_id, id AS row_id, lot, lot_assumed, platform_order_id, kit_sku, ahead_of_receipt
FROM ledger_rows,
LATERAL unnest(coalesce(shared_offsets, '{0}'), coalesce(shared_quantities, ARRAY[quantity]))
    WITH ORDINALITY AS entry (reservation_offset, quantity, position);
