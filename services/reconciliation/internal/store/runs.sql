-- name: lock_claims
SELECT pg_advisory_xact_lock(hashtext('dispatch compensations'));

-- name: claim_ready
-- A run that was claimed some time ago is claimed again under its number, in case it never started.
-- Those that have been delayed come last, so that they hold up no other.
WITH waiting AS NOT MATERIALIZED (
    SELECT id, takes_turn, delays, ready_time FROM tickets WHERE ready_time <= now() AND start_time IS NULL AND retry_time <= now()
), chosen AS (
    (SELECT id FROM tickets WHERE start_time < now() - $3::interval LIMIT $2)
    UNION ALL
    (SELECT id FROM waiting WHERE NOT takes_turn ORDER BY delays, ready_time, id
     LIMIT greatest(0, $2 - (SELECT count(*) FROM tickets WHERE start_time IS NOT NULL AND NOT takes_turn)))
    UNION ALL
    (SELECT id FROM waiting WHERE takes_turn ORDER BY delays, ready_time, id
     LIMIT greatest(0, $1 - (SELECT count(*) FROM tickets WHERE start_time IS NOT NULL AND takes_turn)))
)
UPDATE tickets SET start_time = now(), progress_time = CASE WHEN start_time IS NULL THEN now() ELSE progress_time END
WHERE id IN (SELECT id FROM tickets WHERE id = ANY (ARRAY(SELECT id FROM chosen)) AND ready_time IS NOT NULL FOR UPDATE SKIP LOCKED)
RETURNING id, run, takes_turn, ticket ->> 'channel', ticket ->> 'order';

-- name: any_ready
SELECT EXISTS (SELECT FROM tickets WHERE ready_time <= now() AND start_time IS NULL AND retry_time <= now())
    OR EXISTS (SELECT FROM tickets WHERE start_time < now() - $1::interval);

-- name: end_run
UPDATE tickets SET start_time = NULL, run = run + 1 WHERE id = $1 AND run = $2;

-- name: delay_run
-- The run keeps its number, so that one which did start after all is not started twice.
UPDATE tickets
SET start_time = NULL, delay = $3, delays = delays + 1, retry_time = now() + least($4::interval * power(2, least(delays, 10)), $5::interval)
WHERE id = $1 AND run = $2 AND ready_time IS NOT NULL;

-- name: delay_stalled_runs
-- These get a new number, since the workflow under the old one may be stuck for good.
UPDATE tickets SET start_time = NULL, run = run + 1, delay = $2, delays = delays + 1
WHERE id IN (SELECT id FROM tickets WHERE start_time IS NOT NULL AND progress_time < now() - $1::interval FOR UPDATE SKIP LOCKED);
