-- name: LockOrders :exec
-- A row that does not exist locks nothing, so a new key is inserted.
INSERT INTO orders (channel_id, order_id)
SELECT channel_id, order_id FROM unnest(@channel_ids::text[], @order_ids::text[]) AS wanted (channel_id, order_id)
ON CONFLICT (channel_id, order_id) DO UPDATE SET refunded = 0 WHERE false;

-- name: GetOrders :many
SELECT orders.channel_id, orders.order_id, joined
FROM unnest(@channel_ids::text[], @order_ids::text[]) AS wanted (channel_id, order_id) JOIN orders USING (channel_id, order_id);

-- name: SaveOrders :exec
WITH saved AS (
    UPDATE orders
    SET joined = new.joined, refunded = new.refunded, open = new.open, update_time = now(),
        payout_time = CASE WHEN pays_out THEN now() ELSE payout_time END,
        due_orders = nullif(new.due_orders, '0001-01-01Z'),
        due_payments = nullif(new.due_payments, '0001-01-01Z'),
        due_stock = nullif(new.due_stock, '0001-01-01Z')
    FROM unnest(
        @channel_ids::text[], @order_ids::text[], @joined::json[], @refunded::bigint[], @open::boolean[], @pays_out::boolean[],
        @due_orders::timestamptz[], @due_payments::timestamptz[], @due_stock::timestamptz[]
    ) AS new (channel_id, order_id, joined, refunded, open, pays_out, due_orders, due_payments, due_stock)
    WHERE orders.channel_id = new.channel_id AND orders.order_id = new.order_id
    RETURNING orders.channel_id, orders.order_id, pays_out
)
INSERT INTO unmatched (channel_id, order_id) SELECT channel_id, order_id FROM saved WHERE pays_out;

-- name: ListDue :many
(SELECT channel_id, order_id FROM orders WHERE channel_id = @channel_id::text AND due_orders < @orders_watermark::timestamptz ORDER BY due_orders LIMIT 1000)
UNION
(SELECT channel_id, order_id FROM orders WHERE channel_id = @channel_id AND due_payments < @payments_watermark::timestamptz ORDER BY due_payments LIMIT 1000)
UNION
(SELECT channel_id, order_id FROM orders WHERE channel_id = @channel_id AND due_stock < @stock_watermark::timestamptz ORDER BY due_stock LIMIT 1000);

-- name: ListToReview :many
SELECT ticket ->> 'channel' AS channel_id, ticket ->> 'order' AS order_id FROM tickets WHERE live
UNION
SELECT finding ->> 'channel', finding ->> 'order' FROM findings
WHERE lasting AND state = 'open' AND kind IN ('cancelled_but_reserved', 'paid_after_expiry');
