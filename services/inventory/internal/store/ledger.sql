-- name: AppendLedger :exec
-- Rows that follow each other mostly differ only in SKU, quantity and order. The rest is sent once
-- for them, as a heading that names its first and last row. A shared row names its entries likewise.
INSERT INTO ledger_rows (pile, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, channel_id, allotment_id, transfer_id,
                         caller, request_id, reason, occurred_at, lot, lot_assumed, platform_order_id, kit_sku, ahead_of_receipt,
                         record_time, sku, quantity, reservation_id, shared_offsets, shared_quantities)
SELECT pile, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, channel_id, nullif(allotment_id, ''), nullif(transfer_id, ''),
       caller, request_id, reason, occurred_at, nullif(lot, ''), lot_assumed, nullif(platform_order_id, ''), nullif(kit_sku, ''), ahead_of_receipt,
       @now, sku, quantity,
       nullif(reservation_id, 0) + (SELECT CASE WHEN @drafted::boolean THEN currval('order_keys_reservation_id_seq') ELSE 0 END),
       CASE WHEN first_shared > 0 THEN (@shared_offsets::bigint[])[first_shared:last_shared] END,
       CASE WHEN first_shared > 0 THEN (@shared_quantities::bigint[])[first_shared:last_shared] END
FROM (
    SELECT unnest(@first_rows::bigint[]) AS first_row, unnest(@last_rows::bigint[]) AS last_row, unnest(@piles::bigint[]) AS pile,
           unnest(@from_warehouse_ids::text[]) AS from_warehouse_id, unnest(@from_buckets::text[]) AS from_bucket,
           unnest(@to_warehouse_ids::text[]) AS to_warehouse_id, unnest(@to_buckets::text[]) AS to_bucket,
           unnest(@causes::text[]) AS cause, unnest(@channel_ids::text[]) AS channel_id,
           unnest(@allotment_ids::text[]) AS allotment_id, unnest(@transfer_ids::text[]) AS transfer_id,
           unnest(@callers::text[]) AS caller, unnest(@request_ids::text[]) AS request_id, unnest(@reasons::text[]) AS reason,
           unnest(@occurred_at::timestamptz[]) AS occurred_at, unnest(@lots::text[]) AS lot, unnest(@lots_assumed::boolean[]) AS lot_assumed,
           unnest(@platform_order_ids::text[]) AS platform_order_id, unnest(@kits::text[]) AS kit_sku,
           unnest(@ahead_of_receipt::boolean[]) AS ahead_of_receipt
) AS heading, LATERAL (
    SELECT unnest((@skus::text[])[first_row:last_row]) AS sku, unnest((@quantities::bigint[])[first_row:last_row]) AS quantity,
           unnest((@reservation_ids::bigint[])[first_row:last_row]) AS reservation_id,
           unnest((@first_shared::bigint[])[first_row:last_row]) AS first_shared, unnest((@last_shared::bigint[])[first_row:last_row]) AS last_shared
) AS below;
