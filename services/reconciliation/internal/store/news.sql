-- name: ListNews :many
-- A finding that a late event ends within seconds is no news.
(SELECT false AS is_ticket, id, kind, finding ->> 'summary' AS summary,
        concat_ws('/', finding ->> 'channel', finding ->> 'order') AS about, state = 'open' AS is_open
 FROM findings WHERE NOT notified AND create_time < now() - @age::interval ORDER BY id LIMIT 50000)
UNION ALL
(SELECT true, id, kind, ticket ->> 'summary', concat_ws('/', ticket ->> 'channel', ticket ->> 'order'), state NOT IN ('approved', 'dismissed')
 FROM tickets WHERE NOT notified AND update_time < now() - @age::interval ORDER BY id LIMIT 50000);

-- name: MarkFindingsNotified :exec
UPDATE findings SET notified = true WHERE id IN (SELECT id FROM findings WHERE id = ANY (@ids::bigint[]) FOR UPDATE SKIP LOCKED);

-- name: MarkTicketsNotified :exec
UPDATE tickets SET notified = true WHERE id IN (SELECT id FROM tickets WHERE id = ANY (@ids::bigint[]) FOR UPDATE SKIP LOCKED);
