-- name: ListRows :many
SELECT * FROM stock
WHERE (warehouse_id, sku) > (@after_warehouse_id::text, @after_sku::text)
  AND (@warehouse_id::text = '' OR warehouse_id = @warehouse_id)
  AND (@sku::text = '' OR sku = @sku)
  AND (NOT @shortfall_only::boolean OR shortfall > 0)
  AND (@prefix::text = '' OR starts_with(sku, @prefix))
ORDER BY warehouse_id, sku
LIMIT @max_rows;

-- name: ListAllotments :many
SELECT * FROM allotments
WHERE (warehouse_id, sku, id) > (@after_warehouse_id::text, @after_sku::text, @after_id::text)
  AND (@channel_id::text = '' OR channel_id = @channel_id)
  AND (@sku::text = '' OR sku = @sku)
  AND (@any_state::boolean OR active = @active)
  AND (@within::text[] IS NULL OR warehouse_id = ANY (@within::text[]))
ORDER BY warehouse_id, sku, id
LIMIT @max_rows;
