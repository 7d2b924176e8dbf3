-- name: ListTasks :many
-- It takes a page of the open tasks and one of the closed, for each channel, and merges them. So each
-- has an index that gives it in order. With no channels there is one pass, for a channel of NULL.
SELECT tasks.* FROM tasks
WHERE tasks.id IN (
    SELECT found_id
    FROM (SELECT unnest(@channels::text[]) UNION SELECT NULL WHERE @channels::text[] IS NULL) AS allowed (channel),
    LATERAL (
        (
            SELECT t.id, t.site_id, t.number FROM tasks AS t
            WHERE @open::boolean AND t.state NOT IN ('delivered', 'returned', 'cancelled')
              AND CASE WHEN @site::text = '' THEN (t.site_id, t.number) > (@after_site::text, @after_number::bigint)
                       ELSE t.site_id = @site AND t.number > @after_number END
              AND (@rider::text = '' OR t.rider_id = @rider)
              AND (@order_id::text = '' OR t.order_id = @order_id)
              AND (@state::text = '' OR t.state = @state)
              AND (@channels::text[] IS NULL OR t.reservation_channel_id = channel)
            ORDER BY t.site_id, t.number
            LIMIT @max_rows
        ) UNION ALL (
            SELECT t.id, t.site_id, t.number FROM tasks AS t
            WHERE @closed::boolean AND t.state IN ('delivered', 'returned', 'cancelled')
              AND CASE WHEN @site::text = '' THEN (t.site_id, t.number) > (@after_site::text, @after_number::bigint)
                       ELSE t.site_id = @site AND t.number > @after_number END
              AND (@rider::text = '' OR t.rider_id = @rider)
              AND (@order_id::text = '' OR t.order_id = @order_id)
              AND (@state::text = '' OR t.state = @state)
              AND (@channels::text[] IS NULL OR t.reservation_channel_id = channel)
            ORDER BY t.site_id, t.number
            LIMIT @max_rows
        )
    ) AS found (found_id, found_site, found_number)
    ORDER BY found_site, found_number
    LIMIT @max_rows
)
ORDER BY tasks.site_id, tasks.number;

-- name: ListHistory :many
SELECT id, entry FROM history WHERE task_id = @task_id AND id > @after ORDER BY id LIMIT @max_rows;

-- name: GetLastRefusal :many
SELECT entry FROM history WHERE task_id = @task_id AND request_id = @request_id AND refusal <> 0 ORDER BY id DESC LIMIT 1;

-- name: ListInterrupted :many
-- In random order, so that some that inventory keeps failing cannot hold up the others.
SELECT tasks.* FROM tasks
WHERE pending IS NOT NULL AND (pending ->> 'start_time')::timestamptz < now() - @age::interval
ORDER BY random()
LIMIT 1000;

-- name: ListOtherCarriers :many
SELECT tasks.* FROM tasks
WHERE reservation_channel_id = @channel_id AND reservation_order_id = @order_id AND reservation_order_id <> '' AND id <> @task_id
  AND (shipped_as <> '' OR pending IS NOT NULL) AND state <> 'returned'
ORDER BY number
LIMIT 1000;
