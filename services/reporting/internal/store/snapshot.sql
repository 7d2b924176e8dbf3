-- name: ConfigureSnapshot :exec
-- A report's transaction lasts while its client reads. The timeouts end that of a replica which is paused.
SELECT set_config(name, coalesce(wanted, format('%s', @max_milliseconds::bigint)), true)
FROM pg_settings
JOIN (VALUES
    ('idle_in_transaction_session_timeout', NULL),
    ('statement_timeout', NULL),
    ('transaction_timeout', NULL),
    ('work_mem', '32MB')
) AS settings (name, wanted) USING (name);

-- name: GetHeading :one
-- Inventory's clock may be ahead of this one, and now must not be before an entry that has been read.
SELECT read_through, closed_until, currency, time_zone, greatest(now(), read_through, latest_record_time)::timestamptz AS now
FROM progress
WHERE NOT rebuilding;
