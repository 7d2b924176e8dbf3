-- name: FindLedgerRowsInOrder :many
SELECT id FROM ledger_rows
WHERE CASE WHEN @newest_first::boolean THEN id < @after::bigint ELSE id > @after END
  AND (@transfer_id::text = '' OR transfer_id = @transfer_id)
  AND (@sku::text = '' OR sku = @sku)
  AND (@warehouse_id::text = '' OR @warehouse_id IN (from_warehouse_id, to_warehouse_id))
ORDER BY CASE WHEN @newest_first THEN id END DESC, id
LIMIT @max_rows;

-- name: FindLedgerRowsInPiles :many
-- See FindReservationsInPiles.
SELECT found.id::bigint AS id
FROM ledger_piles AS p, LATERAL (
    (SELECT l.pile, l.id FROM ledger_rows l
     WHERE NOT @newest_first::boolean AND (l.pile, l.id) > (p.pile, @after::bigint)
     ORDER BY l.pile, l.id
     LIMIT @max_rows::bigint)
    UNION ALL
    (SELECT l.pile, l.id FROM ledger_rows l
     WHERE @newest_first AND (l.pile, l.id) < (p.pile, @after)
     ORDER BY l.pile DESC, l.id DESC
     LIMIT @max_rows)
) AS found
WHERE (@warehouse_id::text = '' OR @warehouse_id IN (p.from_warehouse_id, p.to_warehouse_id))
  AND (@channel_id::text = '' OR p.channel_id = @channel_id)
  AND found.pile = p.pile
ORDER BY CASE WHEN @newest_first THEN found.id END DESC, found.id
LIMIT @max_rows;

-- name: FindLedgerRowsOfSKU :many
SELECT found.id::bigint AS id
FROM ledger_piles AS p, LATERAL (
    (SELECT l.sku, l.pile, l.id FROM ledger_rows l
     WHERE NOT @newest_first::boolean AND (l.sku, l.pile, l.id) > (@sku::text, p.pile, @after::bigint)
     ORDER BY l.sku, l.pile, l.id
     LIMIT @max_rows::bigint)
    UNION ALL
    (SELECT l.sku, l.pile, l.id FROM ledger_rows l
     WHERE @newest_first AND (l.sku, l.pile, l.id) < (@sku, p.pile, @after)
     ORDER BY l.sku DESC, l.pile DESC, l.id DESC
     LIMIT @max_rows)
) AS found
WHERE (@warehouse_id::text = '' OR @warehouse_id IN (p.from_warehouse_id, p.to_warehouse_id))
  AND (@channel_id::text = '' OR p.channel_id = @channel_id)
  AND found.sku = @sku AND found.pile = p.pile
ORDER BY CASE WHEN @newest_first THEN found.id END DESC, found.id
LIMIT @max_rows;

-- name: FindLedgerRowsOfLot :many
-- Here and below, @lot is folded, and stands for the kits' lots that hold it too.
SELECT found.id::bigint AS id
FROM lots, LATERAL (
    SELECT l.id FROM ledger_rows l
    WHERE l.sku = lots.sku AND l.lot = lots.lot
      AND CASE WHEN @newest_first::boolean THEN l.id < @after::bigint ELSE l.id > @after END
      AND (@warehouse_id::text = '' OR @warehouse_id IN (l.from_warehouse_id, l.to_warehouse_id))
      AND (@channel_id::text = '' OR l.channel_id = @channel_id)
      AND (@transfer_id::text = '' OR l.transfer_id = @transfer_id)
    ORDER BY CASE WHEN @newest_first THEN l.id END DESC, l.id
    LIMIT @max_rows::bigint
) AS found
WHERE lots.sku = @sku::text AND lots.folded = @lot::text
   OR lots.contents IS NOT NULL AND lots.contents -> 'inside' @> jsonb_build_array(jsonb_build_object('sku', @sku, 'lot', @lot))
ORDER BY CASE WHEN @newest_first THEN found.id END DESC, found.id
LIMIT @max_rows;

-- name: FindAdjustmentRows :many
SELECT id FROM ledger_rows
WHERE cause = 'adjusted'
  AND CASE WHEN @newest_first::boolean THEN id < @after::bigint ELSE id > @after END
  AND (@sku::text = '' OR sku = @sku)
  AND (@warehouse_id::text = '' OR @warehouse_id IN (from_warehouse_id, to_warehouse_id))
ORDER BY CASE WHEN @newest_first THEN id END DESC, id
LIMIT @max_rows;

-- name: FindLedgerRowsOfOrder :many
SELECT found.id::bigint AS id
FROM order_keys k
JOIN reservations r ON r.id = k.reservation_id,
LATERAL (
    SELECT own.id FROM ledger_rows own WHERE own.reservation_id = r.id AND own.shared_offsets IS NULL
    UNION ALL
    SELECT shared.id FROM ledger_rows shared
    WHERE shared.shared_offsets IS NOT NULL AND shared.record_time = r.create_time AND r.id - shared.reservation_id = ANY (shared.shared_offsets)
    OFFSET 0
) AS found
WHERE k.channel_id = @channel_id AND k.order_id = @order_id
UNION ALL
SELECT sold.id FROM ledger_rows sold WHERE sold.channel_id = @channel_id AND sold.platform_order_id = @order_id;

-- name: GetEntries :many
-- IS TRUE hides the SKU from the planner. PostgreSQL 15 would otherwise read its whole history from the index.
SELECT id::bigint AS id, sku::text AS sku, quantity::bigint AS quantity,
       from_warehouse_id::text AS from_warehouse_id, from_bucket::text AS from_bucket,
       to_warehouse_id::text AS to_warehouse_id, to_bucket::text AS to_bucket, cause::text AS cause, channel_id::text AS channel_id,
       coalesce((SELECT r.order_id FROM reservations r WHERE r.id = ledger.reservation_id), platform_order_id, '')::text AS order_id,
       coalesce(allotment_id, '')::text AS allotment_id, coalesce(transfer_id, '')::text AS transfer_id,
       caller::text AS caller, request_id::text AS request_id, reason::text AS reason,
       occurred_at::timestamptz AS occurred_at, record_time::timestamptz AS record_time,
       coalesce(lot, '')::text AS lot, lot_assumed::boolean AS lot_assumed,
       coalesce(kit_sku, '')::text AS kit_sku, ahead_of_receipt::boolean AS ahead_of_receipt
FROM ledger
WHERE row_id = ANY (@row_ids::bigint[])
  AND CASE WHEN @newest_first::boolean THEN id < @after::bigint ELSE id > @after END
  AND (@sku::text = '' OR @lot::text <> '' OR (sku = @sku) IS TRUE)
  AND (@lot = '' OR ((ledger.sku, ledger.lot) IN (
      SELECT lots.sku, lots.lot FROM lots
      WHERE lots.sku = @sku AND lots.folded = @lot
         OR lots.contents IS NOT NULL AND lots.contents -> 'inside' @> jsonb_build_array(jsonb_build_object('sku', @sku, 'lot', @lot))
  )) IS TRUE)
  AND (@warehouse_id::text = '' OR @warehouse_id IN (from_warehouse_id, to_warehouse_id))
  AND (@channel_id::text = '' OR channel_id = @channel_id)
  AND (@order_id::text = '' OR platform_order_id = @order_id
       OR reservation_id = (SELECT k.reservation_id FROM order_keys k WHERE k.channel_id = @channel_id AND k.order_id = @order_id))
  AND (@transfer_id::text = '' OR transfer_id = @transfer_id)
  AND (occurred_at >= @from_time::timestamptz AND occurred_at < @until_time::timestamptz) IS TRUE
  AND (NOT @adjustments_only::boolean OR cause = 'adjusted')
ORDER BY CASE WHEN @newest_first THEN id END DESC, id
LIMIT @max_rows::bigint;
