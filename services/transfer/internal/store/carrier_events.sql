-- name: LockCarrierEvents :exec
SELECT pg_advisory_xact_lock(hashtextextended(@name::text, 0));

-- name: InsertCarrierEvent :many
-- Returns no row for a repeat.
WITH inserted AS (
    INSERT INTO carrier_events (key, event, caller, create_time) VALUES (@key, @event, @caller, clock_timestamp())
    ON CONFLICT (key) DO NOTHING
    RETURNING id
), referenced AS (
    INSERT INTO carrier_references (reference, event_id) SELECT unnest(@numbers::text[]), id FROM inserted
)
SELECT id FROM inserted;

-- name: ListTransfersByReference :many
SELECT id FROM transfers WHERE open AND references_of(head) && @numbers::text[] ORDER BY id;

-- name: ListCarrierEvents :many
SELECT id, key, event, caller, create_time FROM carrier_events
WHERE id IN (
    SELECT event_id FROM carrier_references
    WHERE reference = ANY ((SELECT references_of(head) FROM transfers WHERE transfers.id = @transfer_id)::text[])
)
ORDER BY id DESC
LIMIT @max_rows;

-- name: ListBehindCarrier :many
-- The open transfers with an event that has not had all its effect: one, or with an empty id any.
-- The order is random so that one which always fails does not keep the others waiting.
SELECT id FROM transfers
WHERE open AND (@only_id::text = '' OR id = @only_id)
  AND EXISTS (SELECT FROM carrier_references)
  AND EXISTS (
      SELECT FROM carrier_references
      WHERE reference = ANY (references_of(head)) AND event_id > coalesce((head #>> '{tracking,through}')::bigint, 0)
      OFFSET 0 -- one probe for each transfer, however many events there are
  )
ORDER BY random()
LIMIT @max_rows;

-- name: PruneCarrierEvents :execrows
DELETE FROM carrier_events
WHERE id IN (SELECT id FROM carrier_events WHERE create_time < now() - @age::interval LIMIT 1000 FOR UPDATE SKIP LOCKED);
