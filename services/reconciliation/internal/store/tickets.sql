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
UPDATE tickets SET ticket = $1, live = $2, ready_time = $3, queued = $4, notified = notified AND NOT $6, update_time = clock_timestamp()
WHERE id = $5;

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

-- name: get_round
SELECT round FROM choices;

-- name: end_round
UPDATE choices SET round = round + 1 WHERE round = $1 RETURNING round;

-- name: lock_dispatch
SELECT pg_advisory_xact_lock(hashtext('dispatch compensations'));

-- name: claim_ready
-- A run that was claimed some time ago is claimed again under its number, in case it never started.
WITH chosen AS (
    (SELECT id FROM tickets WHERE start_time < now() - $3::interval LIMIT $2)
    UNION ALL
    (SELECT id FROM tickets WHERE NOT queued AND ready_time <= now() AND start_time IS NULL ORDER BY ready_time, id
     LIMIT greatest(0, $2 - (SELECT count(*) FROM tickets WHERE start_time IS NOT NULL AND NOT queued)))
    UNION ALL
    (SELECT id FROM tickets WHERE queued AND ready_time <= now() AND start_time IS NULL ORDER BY ready_time, id
     LIMIT greatest(0, $1 - (SELECT count(*) FROM tickets WHERE start_time IS NOT NULL AND queued)))
)
UPDATE tickets SET run = run + (start_time IS NULL)::integer, start_time = now()
WHERE id IN (SELECT id FROM tickets WHERE id = ANY (ARRAY(SELECT id FROM chosen)) FOR UPDATE SKIP LOCKED)
RETURNING id, run, queued, ticket ->> 'channel', ticket ->> 'order';

-- name: any_ready
SELECT EXISTS (SELECT FROM tickets WHERE ready_time <= now() AND start_time IS NULL)
    OR EXISTS (SELECT FROM tickets WHERE start_time < now() - $1::interval);

-- name: end_run
UPDATE tickets SET start_time = NULL WHERE id = $1 AND run = $2;

-- name: sum_spent
SELECT currency, sum(amount)::bigint, (SELECT count(DISTINCT (channel_id, order_id)) FROM payouts WHERE capped AND time > now() - interval '1 hour')::integer
FROM payouts
WHERE capped AND time > now() - interval '1 hour'
GROUP BY currency;

-- name: book_payout
INSERT INTO payouts (channel_id, order_id, coupon, amount, currency, capped) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING;
