-- name: list_tasks
SELECT id, number, site_id, order_id, reservation_channel_id, reservation_order_id, description, state, rider_id, version,
       first_rider_id, handed_back_by, shipped_as, pending, create_time, update_time, warehouse_id, shipped_from
FROM tasks
WHERE (site_id, number) > ($1, $2)
  AND ($3 = '' OR site_id = $3)
  AND ($4 = '' OR rider_id = $4)
  AND ($5 = '' OR order_id = $5)
  AND ($6 = '' OR state = $6)
  AND ($7 OR state NOT IN ('delivered', 'returned', 'cancelled'))
  AND ($9::text[] IS NULL OR reservation_channel_id = ANY ($9))
ORDER BY site_id, number
LIMIT $8;

-- name: list_history
SELECT id, entry FROM history WHERE task_id = $1 AND id > $2 ORDER BY id LIMIT $3;

-- name: get_last_refusal
SELECT id, entry FROM history WHERE task_id = $1 AND request_id = $2 AND refusal <> 0 ORDER BY id DESC LIMIT 1;

-- name: list_interrupted
-- In random order, so that some that inventory keeps failing cannot hold up the others.
SELECT id, number, site_id, order_id, reservation_channel_id, reservation_order_id, description, state, rider_id, version,
       first_rider_id, handed_back_by, shipped_as, pending, create_time, update_time, warehouse_id, shipped_from
FROM tasks
WHERE pending IS NOT NULL AND (pending ->> 'start_time')::timestamptz < now() - $1::interval
ORDER BY random()
LIMIT 1000;

-- name: list_other_carriers
SELECT id, number, site_id, order_id, reservation_channel_id, reservation_order_id, description, state, rider_id, version,
       first_rider_id, handed_back_by, shipped_as, pending, create_time, update_time, warehouse_id, shipped_from
FROM tasks
WHERE reservation_channel_id = $2 AND reservation_order_id = $3 AND reservation_order_id <> '' AND id <> $1
  AND (shipped_as <> '' OR pending IS NOT NULL) AND state <> 'returned'
ORDER BY number
LIMIT 1000;
