-- name: AppendLedger :exec
-- A shared row's entries are those from first_shared to last_shared of the two shared arrays.
INSERT INTO ledger_rows (sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, channel_id,
                         reservation_id, allotment_id, transfer_id, caller, request_id, reason, occurred_at, record_time,
                         shared_reservation_ids, shared_quantities)
SELECT sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, channel_id,
       nullif(reservation_id, 0), nullif(allotment_id, ''), nullif(transfer_id, ''), caller, request_id, reason, occurred_at, @now,
       CASE WHEN first_shared > 0 THEN (@shared_reservation_ids::bigint[])[first_shared:last_shared] END,
       CASE WHEN first_shared > 0 THEN (@shared_quantities::bigint[])[first_shared:last_shared] END
FROM (
    SELECT unnest(@skus::text[]) AS sku, unnest(@quantities::bigint[]) AS quantity,
           unnest(@from_warehouse_ids::text[]) AS from_warehouse_id, unnest(@from_buckets::text[]) AS from_bucket,
           unnest(@to_warehouse_ids::text[]) AS to_warehouse_id, unnest(@to_buckets::text[]) AS to_bucket,
           unnest(@causes::text[]) AS cause, unnest(@channel_ids::text[]) AS channel_id, unnest(@reservation_ids::bigint[]) AS reservation_id,
           unnest(@allotment_ids::text[]) AS allotment_id, unnest(@transfer_ids::text[]) AS transfer_id,
           unnest(@callers::text[]) AS caller, unnest(@request_ids::text[]) AS request_id, unnest(@reasons::text[]) AS reason,
           unnest(@occurred_at::timestamptz[]) AS occurred_at,
           unnest(@first_shared::integer[]) AS first_shared, unnest(@last_shared::integer[]) AS last_shared
) AS new;
