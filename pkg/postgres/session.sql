-- name: StartSession :one
SELECT pg_is_in_recovery() AS standby, count(set_config(key, value, false)) AS applied FROM json_each_text(sqlc.arg(settings)::text::json);

-- name: ConfigureSession :exec
-- The timeouts bound how long a paused replica can keep its locks; transaction_timeout exists
-- from PostgreSQL 17. An answer promises a durable commit, whatever the server's default, and
-- only a warning tells that a wait for a standby was cut short.
SELECT set_config(name, wanted, false)
FROM pg_settings
JOIN (VALUES
    ('idle_in_transaction_session_timeout', '5s'),
    ('transaction_timeout', '20s'),
    ('synchronous_commit', 'on'),
    ('client_min_messages', 'warning'),
    ('jit', 'off')
) AS settings (name, wanted) USING (name)
WHERE name <> 'synchronous_commit' OR setting IN ('off', 'local');

-- name: LiftTimeout :exec
SELECT set_config(name, '0', true) FROM pg_settings WHERE name = 'transaction_timeout';

-- name: Confirm :exec
-- Gives the transaction something to commit, so that its commit waits for a standby. The log is
-- sent in order, so the standby then also has every commit that this connection has seen.
SELECT pg_logical_emit_message(true, 'tallyport', '') WHERE current_setting('synchronous_standby_names') <> '';

-- name: GetBackendPID :one
SELECT pg_backend_pid();

-- name: MarkSession :exec
SELECT set_config('tallyport.client', @mark, false);

-- name: GetSessionMark :one
SELECT coalesce(current_setting('tallyport.client', true), '') AS mark;

-- name: IsReadOnly :one
SELECT current_setting('transaction_read_only')::boolean AS read_only;

-- name: MayWrite :exec
-- Fails where the database is read-only, and elsewhere writes and locks no row.
SELECT FROM migrations WHERE false FOR UPDATE;
