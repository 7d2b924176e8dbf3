-- name: SetPrices :exec
-- Marks only the SKUs whose price changes, since every record has all of an order's.
WITH new AS (
    SELECT sku, price::jsonb AS price, receipts::jsonb AS receipts
    FROM unnest(@skus::text[], @prices::text[], @receipts::text[]) AS new (sku, price, receipts)
), removed AS (
    DELETE FROM prices WHERE prices.purchase_order_id = @purchase_order_id::text AND prices.sku NOT IN (SELECT unnest(@skus::text[]))
    RETURNING prices.sku
), changed AS (
    INSERT INTO prices (purchase_order_id, sku, price, receipts)
    SELECT @purchase_order_id::text, new.sku, new.price, new.receipts FROM new
    ON CONFLICT (purchase_order_id, sku) DO UPDATE SET price = excluded.price, receipts = excluded.receipts
    WHERE (prices.price, prices.receipts) <> (excluded.price, excluded.receipts)
    RETURNING prices.sku
)
INSERT INTO stale_skus (sku, since)
SELECT parts.sku, min(parts.occurred_at)
FROM (SELECT removed.sku FROM removed UNION ALL SELECT changed.sku FROM changed) AS repriced
JOIN parts ON parts.document_kind = 'purchase' AND parts.document_id = @purchase_order_id::text AND parts.sku = repriced.sku
GROUP BY parts.sku
ON CONFLICT (sku) DO UPDATE SET since = excluded.since WHERE excluded.since < stale_skus.since;

-- name: SetCharge :exec
INSERT INTO charges (document_kind, document_id, id, kind, value, spread, measures, create_time)
VALUES (@document_kind, @document_id, @id, @kind, @value, @spread, @measures, @create_time)
ON CONFLICT (document_kind, document_id, id) DO UPDATE
SET kind = excluded.kind, value = excluded.value, spread = excluded.spread, measures = excluded.measures;

-- name: DeleteCharge :exec
DELETE FROM charges WHERE document_kind = @document_kind AND document_id = @document_id AND id = @id;

-- name: SetOpeningCost :exec
INSERT INTO opening_costs (sku, warehouse_id, price, counted_at)
VALUES (@sku, @warehouse_id, @price, nullif(@counted_at::timestamptz, '0001-01-01Z'))
ON CONFLICT (sku, warehouse_id) DO UPDATE SET price = excluded.price, counted_at = excluded.counted_at;

-- name: MarkDocuments :exec
INSERT INTO stale_documents (document_kind, document_id)
SELECT kind, id FROM unnest(@kinds::text[], @ids::text[]) AS new (kind, id)
ON CONFLICT DO NOTHING;
