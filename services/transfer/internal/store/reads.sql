-- name: list_timeline
SELECT id, entry FROM timeline WHERE transfer_id = $1 AND id > $2 ORDER BY id LIMIT $3;

-- name: list_transfers
SELECT head FROM transfers
WHERE id > $1
  AND ($2 = '' OR state = $2)
  AND ($3 = '' OR origin = $3)
  AND ($4 = '' OR destination = $4)
  AND ($5 = '' OR id IN (SELECT transfer_id FROM holdings WHERE sku = $5))
  AND ($6 = '' OR head -> 'containers' @> jsonb_build_array(jsonb_build_object('number', $6::text)))
  AND (NOT $7 OR open)
  AND (NOT $8 OR open AND stuck)
ORDER BY id
LIMIT $9;

-- name: list_goods
-- The row with an empty pool is the total of a currency. Only a first page reaches back to it.
SELECT * FROM (
    SELECT coalesce(pool, ''), coalesce(origin, ''), coalesce(destination, ''), coalesce(sku, ''), currency,
           sum(quantity)::bigint, sum(quantity * unit_value)::bigint
    FROM holdings JOIN transfers ON id = transfer_id
    WHERE pool <> 'reserved'
      AND ($1 = '' OR pool = $1)
      AND ($2 = '' OR origin = $2)
      AND ($3 = '' OR destination = $3)
      AND ($4 = '' OR sku = $4)
    GROUP BY currency, GROUPING SETS ((pool, origin, destination, sku), ())
) AS goods (pool, origin, destination, sku, currency)
WHERE (pool, origin, destination, sku, currency) > ($5, $6, $7, $8, $9)
ORDER BY pool, origin, destination, sku, currency
LIMIT $10 + (SELECT count(DISTINCT currency) FROM holdings);
