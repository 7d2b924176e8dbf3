-- name: ListTimeline :many
SELECT id, entry FROM timeline WHERE transfer_id = @transfer_id AND id > @after ORDER BY id LIMIT @max_rows;

-- name: ListTransfers :many
-- Only an open transfer has holdings. Saying so, here and below, keeps the closed ones from being read.
SELECT head FROM transfers
WHERE id > @after
  AND (@state::text = '' OR state = @state)
  AND (@origin::text = '' OR origin = @origin)
  AND (@destination::text = '' OR destination = @destination)
  AND (@sku::text = '' OR open AND id IN (SELECT transfer_id FROM holdings WHERE sku = @sku))
  AND (@container::text = '' OR head -> 'containers' @> jsonb_build_array(jsonb_build_object('number', @container::text)))
  AND (NOT @open_only::boolean OR open)
  AND (NOT @stuck_only::boolean OR open AND stuck)
ORDER BY id
LIMIT @max_rows;

-- name: ListGoods :many
-- The row with an empty pool is the total of a currency. Only a first page reaches back to it.
SELECT pool, origin, destination, sku, currency, quantity, value
FROM (
    SELECT coalesce(pool, '') AS pool, coalesce(origin, '') AS origin, coalesce(destination, '') AS destination,
           coalesce(sku, '') AS sku, currency, sum(quantity)::bigint AS quantity, sum(quantity * unit_value)::bigint AS value
    FROM holdings JOIN transfers ON id = transfer_id
    WHERE open AND pool <> 'reserved'
      AND (@pool::text = '' OR pool = @pool)
      AND (@origin::text = '' OR origin = @origin)
      AND (@destination::text = '' OR destination = @destination)
      AND (@sku::text = '' OR sku = @sku)
    GROUP BY currency, GROUPING SETS ((pool, origin, destination, sku), ())
) AS goods
WHERE (pool, origin, destination, sku, currency)
    > (@after_pool::text, @after_origin::text, @after_destination::text, @after_sku::text, @after_currency::text)
ORDER BY pool, origin, destination, sku, currency
LIMIT sqlc.arg(max_rows)::bigint + (SELECT count(DISTINCT currency) FROM holdings);
