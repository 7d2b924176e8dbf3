-- name: LockPurchaseOrder :exec
SELECT pg_advisory_xact_lock(hashtextextended('purchase/' || @id::text, 0));

-- name: GetPurchaseOrder :many
-- Finds none before the order's first step has ended.
SELECT body FROM purchase_orders WHERE id = @id;

-- name: GetPendingPurchase :many
SELECT id, plan FROM purchase_attempts WHERE purchase_order_id = @purchase_order_id AND plan IS NOT NULL;

-- name: NumberPurchaseAttempt :one
-- The range is every id that starts with the stem and a full stop.
SELECT coalesce(max(split_part(id, '.', 2)::integer), 0) + 1 AS number
FROM purchase_attempts WHERE id > @stem::text || '.' AND id < @stem::text || '/';

-- name: BeginPurchaseAttempt :exec
INSERT INTO purchase_attempts (id, purchase_order_id, step, plan) VALUES (@id, @purchase_order_id, @step, @plan);

-- name: EndPurchaseAttempt :exec
UPDATE purchase_attempts SET plan = NULL, refusal = @refusal WHERE id = @id;

-- name: GetPurchaseRefusal :one
SELECT refusal FROM purchase_attempts WHERE id = @id;

-- name: ListAbandonedPurchases :many
-- The order is random so that, with more to do than one round takes, none always comes last.
SELECT id, plan FROM purchase_attempts
WHERE plan IS NOT NULL AND create_time < now() - @age::interval
ORDER BY random()
LIMIT @max_rows;

-- name: PrunePurchaseAttempts :execrows
DELETE FROM purchase_attempts
WHERE id IN (SELECT id FROM purchase_attempts WHERE create_time < now() - @age::interval AND plan IS NULL LIMIT 1000 FOR UPDATE SKIP LOCKED);

-- name: SavePurchaseOrder :exec
INSERT INTO purchase_orders (id, body, warehouse_id, supplier, state, eta, stuck, skus)
VALUES (@id, @body, @warehouse_id, @supplier, @state, @eta, @stuck, @skus)
ON CONFLICT (id) DO UPDATE
SET body = excluded.body, supplier = excluded.supplier, state = excluded.state, eta = excluded.eta, stuck = excluded.stuck, skus = excluded.skus;

-- name: AppendPurchaseTimeline :exec
INSERT INTO purchase_timeline (purchase_order_id, entry) VALUES (@purchase_order_id, @entry);

-- name: ListOverduePurchases :many
SELECT id FROM purchase_orders WHERE state = 'open' AND NOT stuck AND eta <= now() LIMIT @max_rows;
