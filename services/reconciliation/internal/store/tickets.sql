-- name: OpenTicket :many
-- An order has one live compensation, and anything else one ticket that is not closed.
INSERT INTO tickets (ticket, live, ready_time, takes_turn)
SELECT @ticket, @live, nullif(@ready_time::timestamptz, '0001-01-01Z'), @takes_turn
WHERE @live OR NOT EXISTS (
    SELECT FROM tickets WHERE subject = @subject::text AND kind = @kind::text AND state NOT IN ('approved', 'dismissed')
)
ON CONFLICT DO NOTHING
RETURNING id, ticket, create_time, update_time, delay;

-- name: GetTicket :one
SELECT id, ticket, create_time, update_time, delay FROM tickets WHERE id = @id;

-- name: LockTickets :many
SELECT id, ticket, create_time, update_time, delay FROM tickets WHERE id = ANY (@ids::bigint[]) ORDER BY id FOR UPDATE;

-- name: SaveTicket :exec
-- A ticket keeps its place in the queue while it stays ready. One with nothing to run gives up its
-- run's slot, and one that has moved on is no longer delayed.
UPDATE tickets
SET ticket = @ticket, live = @live, takes_turn = @takes_turn, notified = notified AND NOT @is_news::boolean, update_time = @update_time,
    ready_time = CASE WHEN tickets.ready_time <= now() AND new.ready_time <= clock_timestamp() THEN tickets.ready_time ELSE new.ready_time END,
    run = run + (new.ready_time IS NULL AND start_time IS NOT NULL)::integer,
    start_time = CASE WHEN new.ready_time IS NOT NULL THEN start_time END,
    progress_time = CASE WHEN ticket #>> '{compensation,state}' = new.state THEN progress_time ELSE now() END,
    delay = CASE WHEN ticket #>> '{compensation,state}' = new.state AND new.ready_time IS NOT NULL THEN delay ELSE '' END,
    delays = CASE WHEN ticket #>> '{compensation,state}' = new.state AND new.ready_time IS NOT NULL THEN delays ELSE 0 END
FROM (SELECT nullif(@ready_time::timestamptz, '0001-01-01Z') AS ready_time, @compensation_state::text AS state) AS new
WHERE id = @id;

-- name: ListTickets :many
-- The filters' indexes are in the order of id + 0, for the reason that their migration gives.
SELECT id, ticket, create_time, update_time, delay FROM tickets
WHERE CASE WHEN @filtered::boolean THEN id + 0 ELSE id END > @after::bigint
  AND (@state::text = '' OR state = @state)
  AND (@channel_id::text = '' OR ticket ->> 'channel' = @channel_id)
  AND (@order_id::text = '' OR ticket ->> 'order' = @order_id)
  AND (NOT @open_only::boolean OR state NOT IN ('approved', 'dismissed'))
ORDER BY CASE WHEN @filtered THEN id + 0 ELSE id END
LIMIT @max_rows;

-- name: ListLive :many
-- Ordered by id alone, a plan made without statistics would walk every ticket by the primary key.
SELECT id, ticket, create_time, update_time, delay FROM tickets WHERE live ORDER BY create_time, id;

-- name: ListLiveOfSubjects :many
SELECT id, ticket, create_time, update_time, delay FROM tickets WHERE live AND subject = ANY (@subjects::text[]);

-- name: ListOfSubjects :many
SELECT id, ticket, create_time, update_time, delay FROM tickets WHERE subject = ANY (@subjects::text[]);

-- name: CountWaiting :one
SELECT count(*) FROM tickets WHERE live AND ready_time IS NOT NULL;
