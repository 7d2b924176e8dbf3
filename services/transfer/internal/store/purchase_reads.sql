-- name: GetPurchaseWarehouse :one
SELECT warehouse_id FROM purchase_orders WHERE id = @id;

-- name: GetPendingPurchaseStep :many
SELECT step FROM purchase_attempts WHERE purchase_order_id = @purchase_order_id AND plan IS NOT NULL;

-- name: ListPurchaseTimeline :many
SELECT id, entry FROM purchase_timeline WHERE purchase_order_id = @purchase_order_id AND id > @after ORDER BY id LIMIT @max_rows;

-- name: ListPurchaseOrders :many
SELECT body FROM purchase_orders
WHERE id > @after
  AND (@state::text = '' OR state = @state)
  AND (@warehouse_id::text = '' OR warehouse_id = @warehouse_id)
  AND (@supplier::text = '' OR supplier = @supplier)
  AND (@sku::text = '' OR skus @> ARRAY[@sku::text])
  AND (NOT @open_only::boolean OR state = 'open')
  AND (NOT @stuck_only::boolean OR state = 'open' AND stuck)
ORDER BY id
LIMIT @max_rows;

-- name: MeasureStuckPurchases :many
SELECT ARRAY[]::text[] AS labels, count(*) AS figure FROM purchase_orders WHERE state = 'open' AND stuck;
