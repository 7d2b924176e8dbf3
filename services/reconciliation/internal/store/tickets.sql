-- name: open_ticket
-- An order has one live compensation, and anything else one ticket that is not closed.
INSERT INTO tickets (ticket, live, ready_time, queued)
SELECT $1, $2, $3, $4
WHERE $2 OR NOT EXISTS (
    SELECT FROM tickets WHERE subject = $1::jsonb ->> 'subject' AND kind = $1::jsonb ->> 'kind' AND state NOT IN ('approved', 'dismissed')
)
ON CONFLICT DO NOTHING
RETURNING id, ticket, create_time, update_time;

-- name: get_ticket
SELECT id, ticket, create_time, update_time FROM tickets WHERE id = $1;

-- name: lock_ticket
SELECT id, ticket, create_time, update_time FROM tickets WHERE id = $1 FOR UPDATE;

-- name: save_ticket
-- An edit that changes nothing keeps the time, which a pending approval may have seen.
UPDATE tickets
SET ticket = $1, live = $2, ready_time = $3, queued = $4, notified = notified AND NOT $6,
    update_time = CASE WHEN ticket = $1 THEN update_time ELSE clock_timestamp() END
WHERE id = $5
RETURNING update_time;

-- name: list_tickets
SELECT id, ticket, create_time, update_time FROM tickets
WHERE id > $1
  AND ($2 = '' OR state = $2)
  AND ($3 = '' OR ticket ->> 'channel' = $3)
  AND ($4 = '' OR ticket ->> 'order' = $4)
  AND (NOT $6 OR state NOT IN ('approved', 'dismissed'))
ORDER BY id
LIMIT $5;

-- name: list_live
SELECT id, ticket, create_time, update_time FROM tickets WHERE live ORDER BY id;

-- name: list_of_subjects
SELECT id, ticket, create_time, update_time FROM tickets WHERE subject = ANY ($1) ORDER BY id;

-- name: count_waiting
SELECT count(*) FROM tickets WHERE live AND ready_time IS NOT NULL;
