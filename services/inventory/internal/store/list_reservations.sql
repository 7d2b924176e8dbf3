-- name: FindReservationsInOrder :many
SELECT id FROM reservations
WHERE CASE WHEN @newest_first::boolean THEN id < @after::bigint ELSE id > @after END
ORDER BY CASE WHEN @newest_first THEN id END DESC, id
LIMIT @max_rows;

-- name: FindReservationsInPiles :many
-- Each matching pile gives its next ids. They are asked for as a position in the index and a count,
-- and cut to the pile afterwards: given the pile as a filter, the planner might walk all orders by id.
SELECT found.id::bigint AS id
FROM reservation_piles AS pile, LATERAL (
    (SELECT r.state, r.channel_id, r.warehouse_set, r.id FROM reservations r
     WHERE NOT @newest_first::boolean
       AND (r.state, r.channel_id, r.warehouse_set, r.id) > (pile.state, pile.channel_id, pile.warehouse_set, @after::bigint)
     ORDER BY r.state, r.channel_id, r.warehouse_set, r.id
     LIMIT @max_rows::bigint)
    UNION ALL
    (SELECT r.state, r.channel_id, r.warehouse_set, r.id FROM reservations r
     WHERE @newest_first
       AND (r.state, r.channel_id, r.warehouse_set, r.id) < (pile.state, pile.channel_id, pile.warehouse_set, @after)
     ORDER BY r.state DESC, r.channel_id DESC, r.warehouse_set DESC, r.id DESC
     LIMIT @max_rows)
) AS found
WHERE (@states::text[] IS NULL OR pile.state = ANY (@states::text[]))
  AND (@channel_id::text = '' OR pile.channel_id = @channel_id)
  AND (@within::text[] IS NULL OR (
      SELECT warehouses_with_part(sample.allocations) && @within::text[]
      FROM reservations AS sample WHERE sample.id = pile.first_id
  ))
  AND found.state = pile.state AND found.channel_id = pile.channel_id AND found.warehouse_set = pile.warehouse_set
ORDER BY CASE WHEN @newest_first THEN found.id END DESC, found.id
LIMIT @max_rows;

-- name: CountChanges :one
-- A row's version counts the commands that have changed it.
SELECT coalesce(sum(version), 0)::bigint AS changes FROM stock WHERE sku = @sku;

-- name: FindPastHolders :many
SELECT reservation_id::bigint AS id
FROM ledger
WHERE sku = @sku::text AND to_bucket = 'reserved'
  AND CASE WHEN @newest_first::boolean THEN reservation_id < @after::bigint ELSE reservation_id > @after END
GROUP BY reservation_id
ORDER BY CASE WHEN @newest_first THEN reservation_id END DESC, reservation_id;

-- name: MatchReservations :many
-- Keeps the order of the ids, and stops at max_rows.
SELECT matched.id::bigint AS id, matched.allocation_count::integer AS allocation_count
FROM unnest(@ids::bigint[]) AS wanted (id), LATERAL (
    SELECT r.id, r.allocation_count FROM reservations r
    WHERE r.id = wanted.id
      AND (@states::text[] IS NULL OR r.state = ANY (@states::text[]))
      AND (@channel_id::text = '' OR r.channel_id = @channel_id)
      AND (@sku::text = '' OR EXISTS (
          SELECT FROM jsonb_path_query(r.allocations::jsonb, '$[*] ? (@.sku == $sku && @.reserved > 0).warehouse', jsonb_build_object('sku', @sku::text)) AS holder
          WHERE @within::text[] IS NULL OR holder ?| @within::text[]
      ))
      AND (@within::text[] IS NULL OR warehouses_with_part(r.allocations) && @within::text[])
      AND coalesce(r.order_time, r.create_time) >= @from_time::timestamptz AND coalesce(r.order_time, r.create_time) < @until_time::timestamptz
    LIMIT 1
) AS matched
LIMIT @max_rows::bigint;

-- name: GetReservationsByID :many
SELECT * FROM reservations WHERE id = ANY (@ids::bigint[]) ORDER BY CASE WHEN @newest_first::boolean THEN id END DESC, id;
