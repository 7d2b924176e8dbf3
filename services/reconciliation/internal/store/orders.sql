-- name: lock_orders
-- A row that does not exist locks nothing, so a new key is inserted.
INSERT INTO orders (channel_id, order_id) SELECT * FROM unnest($1::text[], $2::text[])
ON CONFLICT (channel_id, order_id) DO UPDATE SET refunded = 0 WHERE false;

-- name: get_orders
SELECT channel_id, order_id, joined FROM unnest($1::text[], $2::text[]) AS wanted (channel_id, order_id) JOIN orders USING (channel_id, order_id);

-- name: save_orders
WITH saved AS (
    UPDATE orders
    SET joined = new.joined, refunded = new.refunded, open = new.open, update_time = now(),
        payout_time = CASE WHEN pays_out THEN now() ELSE payout_time END,
        due_orders = new.due_orders, due_payments = new.due_payments, due_stock = new.due_stock
    FROM unnest($1::text[], $2::text[], $3::json[], $4::bigint[], $5::timestamptz[], $6::timestamptz[], $7::timestamptz[], $8::boolean[], $9::boolean[])
        AS new (channel_id, order_id, joined, refunded, due_orders, due_payments, due_stock, open, pays_out)
    WHERE orders.channel_id = new.channel_id AND orders.order_id = new.order_id
    RETURNING orders.channel_id, orders.order_id, pays_out
)
INSERT INTO unmatched (channel_id, order_id) SELECT channel_id, order_id FROM saved WHERE pays_out;

-- name: list_due
(SELECT channel_id, order_id FROM orders WHERE channel_id = $1 AND due_orders < $2 ORDER BY due_orders LIMIT 1000)
UNION
(SELECT channel_id, order_id FROM orders WHERE channel_id = $1 AND due_payments < $3 ORDER BY due_payments LIMIT 1000)
UNION
(SELECT channel_id, order_id FROM orders WHERE channel_id = $1 AND due_stock < $4 ORDER BY due_stock LIMIT 1000);
