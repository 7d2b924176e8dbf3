-- name: LockOrders :many
-- The insert gives a new order a row to lock.
INSERT INTO orders (channel_id, order_id) SELECT DISTINCT @channel::text, unnest(@ids::text[]) ORDER BY 2
ON CONFLICT (channel_id, order_id) DO UPDATE SET revision = orders.revision
RETURNING order_id, snapshot, revision, unreported, waiting, unmapped, attempts, placed;

-- name: SaveOrder :exec
UPDATE orders
SET snapshot = @snapshot, revision = @revision, unreported = @unreported, update_time = now(),
    due_time = CASE WHEN @make_due::boolean THEN now() ELSE due_time END,
    attempts = CASE WHEN @make_due::boolean THEN 0 ELSE attempts END
WHERE channel_id = @channel AND order_id = @order_id;

-- name: ListUnreadable :many
SELECT order_id FROM orders WHERE channel_id = @channel AND waiting <> '' AND starts_with(waiting, @prefix::text) ORDER BY order_id LIMIT @max_rows;

-- name: RetryWaiting :exec
UPDATE orders SET due_time = now()
WHERE orders.channel_id = @channel AND orders.order_id IN (
    SELECT o.order_id FROM orders AS o WHERE o.channel_id = @channel AND o.due_time > now() FOR NO KEY UPDATE SKIP LOCKED
);

-- name: ClaimOrders :many
UPDATE orders SET revision = revision + 1
WHERE orders.channel_id = @channel AND orders.order_id IN (
    SELECT locked.order_id
    FROM (SELECT o.order_id FROM orders AS o WHERE o.channel_id = @channel AND o.due_time <= now() ORDER BY o.due_time LIMIT @max_rows) AS due
    JOIN orders AS locked ON locked.channel_id = @channel AND locked.order_id = due.order_id
    ORDER BY 1 FOR NO KEY UPDATE OF locked
)
RETURNING order_id, snapshot, revision, unreported, waiting, unmapped, attempts, placed;

-- name: FinishOrder :exec
-- An order that waits for a mapping which was edited during the attempt is tried again soon.
UPDATE orders
SET waiting = @waiting, unmapped = @unmapped, placed = @placed, attempts = attempts + 1,
    due_time = CASE
        WHEN @waiting = '' THEN NULL
        WHEN (SELECT sequence FROM cursors WHERE feed = 'sku_mapping' FOR SHARE) > @mapping_sequence
            THEN now() + interval '500 ms'
        ELSE now() + @backoff::interval
    END
WHERE channel_id = @channel AND order_id = @order_id AND revision = @revision;

-- name: ListUnreported :many
-- Those that have not been tried yet are listed too, since they hold the watermark back.
SELECT order_id, snapshot, revision, unreported, waiting, unmapped, attempts, placed FROM orders
WHERE channel_id = @channel AND unreported IS NOT NULL
ORDER BY order_id
LIMIT @max_rows;

-- name: SaveReported :exec
UPDATE orders SET unreported = NULL WHERE channel_id = @channel AND order_id = @order_id AND revision = @revision;

-- name: ListOrders :many
SELECT order_id, snapshot, revision, unreported, waiting, unmapped, attempts, placed FROM orders
WHERE channel_id = @channel AND order_id > @after AND (@order_id::text = '' OR order_id = @order_id) AND (NOT @waiting_only::boolean OR waiting <> '')
ORDER BY order_id
LIMIT @max_rows;
