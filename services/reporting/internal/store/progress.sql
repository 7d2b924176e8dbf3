-- name: LockCopy :exec
-- A row lock would not do: those who wait for one keep the table from being truncated. The timeouts
-- have a replica say so if another is stuck, and end one that is paused, but not one that is replaying.
SELECT pg_advisory_xact_lock('progress'::regclass::oid::bigint)
WHERE set_config('lock_timeout', '60s', true) <> '' AND set_config('idle_in_transaction_session_timeout', '15s', true) <> '';

-- name: GetProgress :one
SELECT * FROM progress;

-- name: SaveProgress :exec
UPDATE progress SET
    revision = @revision,
    stage = @stage,
    rules_version = @rules_version,
    currency = @currency,
    time_zone = @time_zone,
    read_through = nullif(@read_through::timestamptz, '0001-01-01Z'),
    ledger_id = @ledger_id,
    ledger_record_time = nullif(@ledger_record_time::timestamptz, '0001-01-01Z'),
    cost_sequence = @cost_sequence,
    cost_record_time = nullif(@cost_record_time::timestamptz, '0001-01-01Z'),
    ledger_head_id = @ledger_head_id,
    latest_record_time = nullif(@latest_record_time::timestamptz, '0001-01-01Z'),
    closed_until = nullif(@closed_until::timestamptz, '0001-01-01Z'),
    closing_sequence = @closing_sequence,
    closing_time_zone = @closing_time_zone,
    closing_ledger_id = @closing_ledger_id,
    closing_cost_sequence = @closing_cost_sequence,
    entry_count = @entry_count,
    analysed_count = @analysed_count;

-- name: NoteError :exec
UPDATE progress SET last_error = @last_error, last_error_time = now();

-- name: ClearError :exec
UPDATE progress SET last_error = '', last_error_time = NULL WHERE last_error <> '';
