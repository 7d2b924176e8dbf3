-- name: list_open_orders
SELECT channel_id, order_id, joined, update_time, EXISTS (SELECT FROM tickets WHERE live AND subject = channel_id || E'\t' || order_id)
FROM orders
WHERE open AND (channel_id, order_id) > ($1, $2)
ORDER BY channel_id, order_id
LIMIT $3;

-- name: close_orders
-- One that has changed since it was read, or is changing, is judged by that change.
UPDATE orders SET open = false
WHERE (channel_id, order_id) IN (
    SELECT channel_id, order_id
    FROM unnest($1::text[], $2::text[], $3::timestamptz[]) AS seen (channel_id, order_id, update_time)
    JOIN orders USING (channel_id, order_id, update_time)
    FOR UPDATE OF orders SKIP LOCKED
);
