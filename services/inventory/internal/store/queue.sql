-- name: GetUnitsAhead :many
-- Each queue is added up once, as far as the last wait that is wanted of it.
WITH wanted AS (
    SELECT warehouse_id, sku, array_agg(ticket) AS tickets, max(ticket) AS last
    FROM unnest(@warehouse_ids::text[], @skus::text[], @tickets::bigint[]) AS wait (warehouse_id, sku, ticket)
    GROUP BY warehouse_id, sku
)
SELECT queue.warehouse_id, queue.sku, queue.ticket, queue.ahead::bigint AS ahead
FROM wanted, LATERAL (
    SELECT w.warehouse_id, w.sku, w.ticket, sum(w.units) OVER (ORDER BY w.ticket ROWS UNBOUNDED PRECEDING) - w.units AS ahead
    FROM waits w
    WHERE w.warehouse_id = wanted.warehouse_id AND w.sku = wanted.sku AND w.ticket <= wanted.last
) AS queue
WHERE queue.ticket = ANY (wanted.tickets);

-- name: SaveWaits :exec
INSERT INTO waits (warehouse_id, sku, ticket, units, reservation_id)
SELECT unnest(@warehouse_ids::text[]), unnest(@skus::text[]), unnest(@tickets::bigint[]), unnest(@units::bigint[]), unnest(@reservation_ids::bigint[])
ON CONFLICT (warehouse_id, sku, ticket) DO UPDATE SET units = excluded.units;

-- name: EndWaits :exec
DELETE FROM waits
USING unnest(@warehouse_ids::text[], @skus::text[], @tickets::bigint[]) AS ended (warehouse_id, sku, ticket)
WHERE waits.warehouse_id = ended.warehouse_id AND waits.sku = ended.sku AND waits.ticket = ended.ticket;

-- name: ListArrivals :many
-- The orders at the front of each queue, as far as its arrived units go. The running total keeps a
-- round of very large orders to a bounded transaction.
SELECT channel_id, order_id
FROM (
    SELECT r.channel_id, r.order_id, sum(r.allocation_count) OVER (ROWS UNBOUNDED PRECEDING) - r.allocation_count AS size_before
    FROM (
        SELECT front.reservation_id
        FROM (SELECT warehouse_id, sku, arrived FROM stock WHERE arrived > 0 ORDER BY warehouse_id, sku) AS served, LATERAL (
            SELECT w.reservation_id, sum(w.units) OVER (ORDER BY w.ticket ROWS UNBOUNDED PRECEDING) - w.units AS ahead
            FROM waits w
            WHERE w.warehouse_id = served.warehouse_id AND w.sku = served.sku
            ORDER BY w.ticket
            LIMIT least(served.arrived, sqlc.arg(skipped)::bigint + 500)
        ) AS front
        WHERE front.ahead < served.arrived
        LIMIT 500 OFFSET sqlc.arg(skipped)::bigint
    ) AS due
    JOIN reservations r ON r.id = due.reservation_id
) AS sized
WHERE size_before < 2000;
