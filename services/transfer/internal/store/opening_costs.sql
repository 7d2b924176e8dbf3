-- name: GetOpeningCosts :many
-- LIMIT keeps this one probe for each row, whatever the statistics say.
SELECT found.body
FROM unnest(@warehouse_ids::text[], @skus::text[]) AS wanted (warehouse_id, sku), LATERAL (
    SELECT body FROM opening_costs WHERE opening_costs.warehouse_id = wanted.warehouse_id AND opening_costs.sku = wanted.sku LIMIT 1
) AS found;

-- name: SaveOpeningCosts :exec
INSERT INTO opening_costs (warehouse_id, sku, body)
SELECT body ->> 'warehouse', body ->> 'sku', body FROM json_array_elements(@costs::json) AS body
ON CONFLICT (warehouse_id, sku) DO UPDATE SET body = excluded.body;
