-- name: ListDueHolds :many
-- The running total keeps a round of very large orders to a bounded transaction.
SELECT channel_id, order_id
FROM (
    SELECT channel_id, order_id, sum(allocation_count) OVER (ROWS UNBOUNDED PRECEDING) - allocation_count AS size_before
    FROM (
        SELECT channel_id, order_id, allocation_count
        FROM (
            (SELECT channel_id, order_id, allocation_count, expire_time FROM reservations
             WHERE state = 'held' AND NOT frozen AND expire_time <= now()
             ORDER BY expire_time LIMIT sqlc.arg(skipped)::bigint + 1000)
            UNION ALL
            (SELECT channel_id, order_id, allocation_count, expire_time FROM reservations
             WHERE state = 'held' AND freezes @> '[{"owner": "shortfall"}]' AND jsonb_array_length(freezes) = 1 AND expire_time <= now()
             ORDER BY expire_time LIMIT sqlc.arg(skipped)::bigint + 1000)
        ) AS holds
        ORDER BY expire_time
        LIMIT 1000 OFFSET sqlc.arg(skipped)::bigint
    ) AS due
) AS sized
WHERE size_before < 4000;

-- name: ListDueAllotments :many
SELECT warehouse_id, sku, id FROM allotments WHERE active AND expire_time <= now() ORDER BY expire_time LIMIT 1000 OFFSET @skipped;
