-- name: UnclaimOrders :exec
DELETE FROM order_keys
USING unnest(@channel_ids::text[], @order_ids::text[]) AS refused (channel_id, order_id)
WHERE order_keys.channel_id = refused.channel_id AND order_keys.order_id = refused.order_id;

-- name: UnclaimRows :exec
DELETE FROM stock
USING unnest(@warehouse_ids::text[], @skus::text[]) AS unused (warehouse_id, sku)
WHERE stock.warehouse_id = unused.warehouse_id AND stock.sku = unused.sku;

-- name: SaveRows :exec
-- A locked row stays where it is.
UPDATE stock
SET physical = new.physical, reserved = new.reserved, shortfall = new.shortfall, incoming = new.incoming,
    damaged = new.damaged, version = new.version, counted_at = nullif(new.counted_at, '0001-01-01Z'), frozen = new.frozen,
    left_to_sell = new.left_to_sell, oversold = new.oversold,
    waiting = new.waiting, arrived = new.arrived, frozen_waiting = new.frozen_waiting, shipped_ahead = new.shipped_ahead,
    blocked = new.blocked, set_aside = new.set_aside, incoming_blocked = new.incoming_blocked
FROM unnest(@positions::tid[], @physical::bigint[], @reserved::bigint[], @shortfall::bigint[], @incoming::bigint[], @damaged::bigint[],
            @versions::bigint[], @counted_at::timestamptz[], @frozen::bigint[], @left_to_sell::boolean[], @oversold::bigint[],
            @waiting::bigint[], @arrived::bigint[], @frozen_waiting::bigint[], @shipped_ahead::bigint[],
            @blocked::bigint[], @set_aside::bigint[], @incoming_blocked::bigint[])
    AS new (position, physical, reserved, shortfall, incoming, damaged, version, counted_at, frozen, left_to_sell, oversold,
            waiting, arrived, frozen_waiting, shipped_ahead, blocked, set_aside, incoming_blocked)
WHERE stock.ctid = new.position;

-- name: SaveAllotments :exec
INSERT INTO allotments (warehouse_id, sku, id, channel_id, active, quantity, remaining, sold, expire_time)
SELECT unnest(@warehouse_ids::text[]), unnest(@skus::text[]), unnest(@ids::text[]), unnest(@channel_ids::text[]), unnest(@active::boolean[]),
       unnest(@quantities::bigint[]), unnest(@remaining::bigint[]), unnest(@sold::bigint[]), unnest(@expire_times::timestamptz[])
ON CONFLICT (warehouse_id, sku, id) DO UPDATE SET active = excluded.active, quantity = excluded.quantity, remaining = excluded.remaining, sold = excluded.sold;
