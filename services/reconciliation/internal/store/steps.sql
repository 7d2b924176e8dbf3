-- name: lock_claims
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
