-- name: hold_stock_row
BEGIN;
SELECT FROM inventory.stock WHERE warehouse_id = $1 AND sku = $2 FOR UPDATE;
