-- name: GetLedgerHead :one
-- An entry is in the last row whose id is not above its own.
SELECT now()::timestamptz AS time,
       coalesce((SELECT id + coalesce(cardinality(shared_quantities), 1) - 1 FROM ledger_rows ORDER BY id DESC LIMIT 1), 0)::bigint AS id,
       coalesce(holder.id, 0)::bigint AS after_row_id,
       CASE WHEN @after::bigint < holder.id + holder.entries THEN holder.record_time END::timestamptz AS after_record_time
FROM (SELECT) AS always
LEFT JOIN (
    SELECT id, record_time, coalesce(cardinality(shared_quantities), 1) AS entries FROM ledger_rows WHERE id <= @after ORDER BY id DESC LIMIT 1
) AS holder ON true;

-- name: ReadEntries :many
-- It has the columns of GetEntries. The rows are asked for by a start and a count alone, so that the
-- planner walks the primary key with or without statistics. The first may hold no entry that is wanted.
SELECT (l.id + entry.position - 1)::bigint AS id, sku::text AS sku, entry.quantity::bigint AS quantity,
       from_warehouse_id::text AS from_warehouse_id, from_bucket::text AS from_bucket,
       to_warehouse_id::text AS to_warehouse_id, to_bucket::text AS to_bucket, cause::text AS cause, channel_id::text AS channel_id,
       coalesce((SELECT r.order_id FROM reservations r WHERE r.id = l.reservation_id + entry.reservation_offset), platform_order_id, '')::text AS order_id,
       coalesce(allotment_id, '')::text AS allotment_id, coalesce(transfer_id, '')::text AS transfer_id,
       caller::text AS caller, request_id::text AS request_id, reason::text AS reason,
       occurred_at::timestamptz AS occurred_at, record_time::timestamptz AS record_time,
       coalesce(lot, '')::text AS lot, lot_assumed::boolean AS lot_assumed,
       coalesce(kit_sku, '')::text AS kit_sku, ahead_of_receipt::boolean AS ahead_of_receipt
FROM (SELECT * FROM ledger_rows WHERE ledger_rows.id >= @first_row_id::bigint ORDER BY ledger_rows.id LIMIT sqlc.arg(max_entries)::bigint + 1) AS l,
LATERAL unnest(coalesce(l.shared_offsets, '{0}'), coalesce(l.shared_quantities, ARRAY[l.quantity]))
    WITH ORDINALITY AS entry (reservation_offset, quantity, position)
WHERE l.id + entry.position - 1 > @after::bigint AND l.id + entry.position - 1 <= @through::bigint
ORDER BY l.id, entry.position
LIMIT @max_entries::bigint;
