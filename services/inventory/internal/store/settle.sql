-- name: GetLastLedgerRowID :one
SELECT coalesce(max(id), 0)::bigint AS id FROM ledger_rows;

-- name: GetLastReservationID :one
SELECT coalesce(max(id), 0)::bigint AS id FROM reservations;

-- name: ListWriters :many
-- A statement takes this lock before it draws an id, and has it until all can see its commit.
SELECT virtualtransaction::text AS transaction, coalesce(pid, 0)::integer AS pid
FROM pg_locks
WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND relation = to_regclass(@table_name::text) AND mode = 'RowExclusiveLock' AND granted;
