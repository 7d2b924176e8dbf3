-- name: list_old_orders
SELECT channel_id, order_id, update_time, snapshot, revision, unreported, waiting FROM orders
WHERE update_time >= $2 AND update_time < now() - $1::interval AND due_time IS NULL AND (update_time, channel_id, order_id) > ($2, $3, $4)
ORDER BY update_time, channel_id, order_id
LIMIT $5;

-- name: delete_orders
-- One that has changed since it was read stays.
DELETE FROM orders
WHERE (channel_id, order_id) IN (
    SELECT channel_id, order_id
    FROM unnest($1::text[], $2::text[], $3::bigint[]) AS seen (channel_id, order_id, revision) JOIN orders USING (channel_id, order_id, revision)
    WHERE due_time IS NULL AND waiting = ''
    FOR UPDATE OF orders SKIP LOCKED
);
