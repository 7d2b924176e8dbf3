-- name: lock_orders
-- The insert gives a new order a row to lock.
INSERT INTO orders (channel_id, order_id) SELECT DISTINCT $1, unnest($2::text[]) ORDER BY 2
ON CONFLICT (channel_id, order_id) DO UPDATE SET revision = orders.revision
RETURNING order_id, snapshot, revision, unreported, waiting, unmapped, attempts;

-- name: save_order
UPDATE orders SET snapshot = $3, revision = $4, unreported = $5, due_time = now(), attempts = 0, update_time = now()
WHERE channel_id = $1 AND order_id = $2;

-- name: save_unreadable
INSERT INTO orders (channel_id, order_id, waiting) VALUES ($1, $2, $3)
ON CONFLICT (channel_id, order_id) DO UPDATE SET waiting = $3;

-- name: claim_orders
UPDATE orders SET revision = revision + 1
WHERE channel_id = $1 AND order_id IN (
    SELECT order_id FROM (SELECT order_id FROM orders WHERE channel_id = $1 AND due_time <= now() ORDER BY due_time LIMIT $2) AS due
    JOIN orders USING (order_id) WHERE channel_id = $1 ORDER BY 1 FOR NO KEY UPDATE OF orders
)
RETURNING order_id, snapshot, revision, unreported, waiting, unmapped, attempts;

-- name: finish_order
-- An order that waits for a mapping which was edited during the attempt is tried again soon.
UPDATE orders
SET waiting = $4, unmapped = $5, attempts = attempts + 1,
    due_time = CASE
        WHEN $4 = '' THEN NULL
        WHEN (SELECT sequence FROM cursors WHERE feed = 'sku_mapping' FOR SHARE) > $7 THEN now() + interval '500 ms'
        ELSE now() + $6::interval
    END
WHERE channel_id = $1 AND order_id = $2 AND revision = $3;

-- name: list_unreported
-- Those that have not been tried yet are listed too, since they hold the watermark back.
SELECT order_id, snapshot, revision, unreported, waiting, unmapped, attempts FROM orders
WHERE channel_id = $1 AND unreported IS NOT NULL
ORDER BY order_id
LIMIT $2;

-- name: save_reported
UPDATE orders SET unreported = NULL WHERE channel_id = $1 AND order_id = $2 AND revision = $3;

-- name: list_orders
SELECT order_id, snapshot, revision, NULL::json, waiting, unmapped, attempts FROM orders
WHERE channel_id = $1 AND order_id > $2 AND ($3 = '' OR order_id = $3) AND (NOT $4 OR waiting <> '')
ORDER BY order_id
LIMIT $5;
