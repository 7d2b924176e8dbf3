-- name: open_ticket
-- An order has one live compensation, and anything else one ticket that is not closed.
INSERT INTO tickets (ticket, live, ready_time, takes_turn)
SELECT $1, $2, $3, $4
WHERE $2 OR NOT EXISTS (
    SELECT FROM tickets WHERE subject = $1::jsonb ->> 'subject' AND kind = $1::jsonb ->> 'kind' AND state NOT IN ('approved', 'dismissed')
)
ON CONFLICT DO NOTHING
RETURNING id, ticket, create_time, update_time, delay;

-- name: get_ticket
SELECT id, ticket, create_time, update_time, delay FROM tickets WHERE id = $1;

-- name: lock_tickets
SELECT id, ticket, create_time, update_time, delay FROM tickets WHERE id = ANY ($1) ORDER BY id FOR UPDATE;

-- name: save_ticket
-- A ticket keeps its place in the queue while it stays ready. One with nothing to run gives up its
-- run's slot, and one that has moved on is no longer delayed.
UPDATE tickets
SET ticket = $1, live = $2, takes_turn = $4, notified = notified AND NOT $6, update_time = $7,
    ready_time = CASE WHEN ready_time <= now() AND $3::timestamptz <= clock_timestamp() THEN ready_time ELSE $3 END,
    run = run + ($3 IS NULL AND start_time IS NOT NULL)::integer,
    start_time = CASE WHEN $3 IS NOT NULL THEN start_time END,
    progress_time = CASE WHEN ticket #> '{compensation,state}' = $1::jsonb #> '{compensation,state}' THEN progress_time ELSE now() END,
    delay = CASE WHEN ticket #> '{compensation,state}' = $1::jsonb #> '{compensation,state}' AND $3 IS NOT NULL THEN delay ELSE '' END,
    delays = CASE WHEN ticket #> '{compensation,state}' = $1::jsonb #> '{compensation,state}' AND $3 IS NOT NULL THEN delays ELSE 0 END
WHERE id = $5;

-- name: list_tickets
SELECT id, ticket, create_time, update_time, delay FROM tickets
WHERE CASE WHEN $7 THEN id + 0 ELSE id END > $1
  AND ($2 = '' OR state = $2)
  AND ($3 = '' OR ticket ->> 'channel' = $3)
  AND ($4 = '' OR ticket ->> 'order' = $4)
  AND (NOT $6 OR state NOT IN ('approved', 'dismissed'))
ORDER BY CASE WHEN $7 THEN id + 0 ELSE id END
LIMIT $5;

-- name: list_live
-- Ordered by id alone, a plan made without statistics would walk every ticket by the primary key.
SELECT id, ticket, create_time, update_time, delay FROM tickets WHERE live ORDER BY create_time, id;

-- name: list_live_of_subjects
SELECT id, ticket, create_time, update_time, delay FROM tickets WHERE live AND subject = ANY ($1);

-- name: list_of_subjects
SELECT id, ticket, create_time, update_time, delay FROM tickets WHERE subject = ANY ($1);

-- name: count_waiting
SELECT count(*) FROM tickets WHERE live AND ready_time IS NOT NULL;

-- name: sum_spent
SELECT currency, sum(amount)::bigint, (SELECT count(DISTINCT (channel_id, order_id)) FROM payouts WHERE capped AND time > now() - interval '1 hour')::integer
FROM payouts
WHERE capped AND time > now() - interval '1 hour'
GROUP BY currency;

-- name: book_payout
INSERT INTO payouts (channel_id, order_id, coupon, number, amount, currency, capped)
VALUES ($1, $2, $3, CASE WHEN $3 THEN 0 ELSE $4::integer END, $5, $6, $7)
ON CONFLICT DO NOTHING;
