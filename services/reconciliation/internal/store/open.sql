-- name: ListOpenOrders :many
SELECT channel_id, order_id, joined, update_time,
       EXISTS (SELECT FROM tickets WHERE live AND subject = channel_id || E'\t' || order_id) AS has_live_ticket
FROM orders
WHERE open AND (channel_id, order_id) > (@after_channel_id::text, @after_order_id::text)
ORDER BY channel_id, order_id
LIMIT @max_rows;

-- name: CloseOrders :exec
-- One that has changed since it was read, or is changing, is judged by that change.
UPDATE orders SET open = false
WHERE (channel_id, order_id) IN (
    SELECT channel_id, order_id
    FROM unnest(@channel_ids::text[], @order_ids::text[], @update_times::timestamptz[]) AS seen (channel_id, order_id, update_time)
    JOIN orders USING (channel_id, order_id, update_time)
    FOR UPDATE OF orders SKIP LOCKED
);
