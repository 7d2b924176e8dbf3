-- name: ListStaleSKUs :many
SELECT stale.sku, (
    SELECT checkpoint FROM checkpoints WHERE checkpoints.sku = stale.sku AND at <= stale.since ORDER BY at DESC LIMIT 1
) AS checkpoint
FROM stale_skus AS stale WHERE stale.sku >= @first_sku ORDER BY stale.sku LIMIT @max_rows;

-- name: ListEntriesToReplay :many
-- In each statement here, n is the place of a SKU among the arguments, from 1.
SELECT wanted.n::bigint AS n, e.id, e.occurred_at, e.quantity, e.from_warehouse_id, e.from_bucket, e.to_warehouse_id, e.to_bucket, e.cause,
    e.channel_id, e.order_id, e.transfer_id, e.purchase_order_id, e.kit_sku, e.request_id, e.ahead_of_receipt, e.reason
FROM unnest(@skus::text[], @starts::timestamptz[]) WITH ORDINALITY AS wanted (sku, start, n), LATERAL (
    SELECT id, occurred_at, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause,
        channel_id, order_id, transfer_id, purchase_order_id, kit_sku, request_id, ahead_of_receipt, reason
    FROM entries WHERE entries.sku = wanted.sku AND occurred_at >= wanted.start AND affects_cost
    ORDER BY occurred_at, id LIMIT @max_rows::bigint
) AS e
ORDER BY wanted.n, e.occurred_at, e.id LIMIT @max_rows::bigint;

-- name: ListCounts :many
SELECT wanted.n::bigint AS n, e.id, e.occurred_at, e.quantity, e.from_warehouse_id, e.from_bucket, e.to_warehouse_id, e.to_bucket, e.cause,
    e.channel_id, e.order_id, e.transfer_id, e.purchase_order_id, e.kit_sku, e.request_id, e.ahead_of_receipt, e.reason
FROM unnest(@skus::text[], @starts::timestamptz[]) WITH ORDINALITY AS wanted (sku, start, n)
JOIN entries AS e ON e.sku = wanted.sku AND e.occurred_at >= wanted.start AND e.affects_cost AND e.cause = 'counted'
ORDER BY wanted.n, e.occurred_at, e.id;

-- name: ListOpeningCosts :many
SELECT opening_costs.* FROM opening_costs WHERE sku = ANY(@skus::text[]);

-- name: ListPricesToReplay :many
SELECT prices.*
FROM unnest(@skus::text[], @kinds::text[], @ids::text[]) AS wanted (sku, kind, id)
JOIN prices ON prices.purchase_order_id = wanted.id AND prices.sku = wanted.sku
WHERE wanted.kind = 'purchase';

-- name: ListSharesToReplay :many
SELECT lines.*
FROM unnest(@skus::text[], @kinds::text[], @ids::text[]) AS wanted (sku, kind, id)
JOIN lines ON lines.document_kind = wanted.kind AND lines.document_id = wanted.id AND lines.sku = wanted.sku
WHERE lines.share_units > 0;

-- name: ListShipped :many
-- The time is kept out of the join, or the plan could read all of a SKU's postings before it.
SELECT wanted.sku::text AS sku, wanted.channel_id::text AS channel_id, wanted.order_id::text AS order_id,
    had.units, had.uncosted, had.value, had.partial
FROM unnest(@skus::text[], @channel_ids::text[], @order_ids::text[], @starts::timestamptz[]) AS wanted (sku, channel_id, order_id, start), LATERAL (
    SELECT
        coalesce(-sum(units) FILTER (WHERE occurred_at < wanted.start), 0)::bigint AS units,
        coalesce(-sum(uncosted) FILTER (WHERE occurred_at < wanted.start), 0)::bigint AS uncosted,
        coalesce(-sum(value) FILTER (WHERE occurred_at < wanted.start), 0)::bigint AS value,
        coalesce(-sum(partial) FILTER (WHERE occurred_at < wanted.start), 0)::bigint AS partial
    FROM postings AS p
    WHERE p.sku = wanted.sku AND p.order_id = wanted.order_id AND p.order_id <> '' AND p.channel_id = wanted.channel_id
        AND p.kind IN ('sold', 'returned')
) AS had;
