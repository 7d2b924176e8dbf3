-- name: TakeAdvisoryLock :exec
SELECT pg_advisory_xact_lock(hashtext(@name::text));

-- name: ClaimReady :many
-- A run that was claimed some time ago is claimed again under its number, in case it never started.
-- Those that have been delayed come last, so that they hold up no other.
WITH waiting AS NOT MATERIALIZED (
    SELECT id, takes_turn, delays, ready_time FROM tickets WHERE ready_time <= now() AND start_time IS NULL AND retry_time <= now()
), chosen AS (
    (SELECT id FROM tickets WHERE start_time < now() - @restart_after::interval LIMIT @max_unqueued::bigint)
    UNION ALL
    (SELECT id FROM waiting WHERE NOT takes_turn ORDER BY delays, ready_time, id
     LIMIT greatest(0, sqlc.arg(max_unqueued)::bigint - (SELECT count(*) FROM tickets WHERE start_time IS NOT NULL AND NOT takes_turn)))
    UNION ALL
    (SELECT id FROM waiting WHERE takes_turn ORDER BY delays, ready_time, id
     LIMIT greatest(0, sqlc.arg(max_queued)::bigint - (SELECT count(*) FROM tickets WHERE start_time IS NOT NULL AND takes_turn)))
)
UPDATE tickets SET start_time = now(), progress_time = CASE WHEN start_time IS NULL THEN now() ELSE progress_time END
WHERE id IN (SELECT id FROM tickets WHERE id = ANY (ARRAY(SELECT id FROM chosen)) AND ready_time IS NOT NULL FOR UPDATE SKIP LOCKED)
RETURNING id, run, takes_turn, ticket ->> 'channel' AS channel_id, ticket ->> 'order' AS order_id;

-- name: AnyReady :one
SELECT EXISTS (SELECT FROM tickets WHERE ready_time <= now() AND start_time IS NULL AND retry_time <= now())
    OR EXISTS (SELECT FROM tickets WHERE start_time < now() - @restart_after::interval) AS ready;

-- name: EndRun :exec
UPDATE tickets SET start_time = NULL, run = run + 1 WHERE id = @id AND run = @run;

-- name: DelayRun :exec
-- The run keeps its number, so that one which did start after all is not started twice.
UPDATE tickets
SET start_time = NULL, delay = @delay, delays = delays + 1,
    retry_time = now() + least(sqlc.arg(first_pause)::interval * power(2, least(delays, 10)), @longest_pause::interval)
WHERE id = @id AND run = @run AND ready_time IS NOT NULL;

-- name: DelayStalledRuns :exec
-- These get a new number, since the workflow under the old one may be stuck for good.
UPDATE tickets SET start_time = NULL, run = run + 1, delay = @delay, delays = delays + 1
WHERE id IN (SELECT id FROM tickets WHERE start_time IS NOT NULL AND progress_time < now() - @stalled_after::interval FOR UPDATE SKIP LOCKED);
