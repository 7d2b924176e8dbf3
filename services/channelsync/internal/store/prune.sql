-- name: ListOldOrders :many
SELECT channel_id, order_id, update_time, snapshot, revision, unreported, waiting FROM orders
WHERE update_time >= @after_time AND update_time < now() - @age::interval AND due_time IS NULL
    AND (update_time, channel_id, order_id) > (@after_time, @after_channel::text, @after_order::text)
ORDER BY update_time, channel_id, order_id
LIMIT @max_rows;

-- name: DeleteOrders :exec
-- One that has changed since it was read stays.
DELETE FROM orders
WHERE (channel_id, order_id) IN (
    SELECT channel_id, order_id
    FROM unnest(@channels::text[], @ids::text[], @revisions::bigint[]) AS seen (channel_id, order_id, revision) JOIN orders USING (channel_id, order_id, revision)
    WHERE due_time IS NULL AND waiting = ''
    FOR UPDATE OF orders SKIP LOCKED
);
