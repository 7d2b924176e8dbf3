-- name: ConfigureSnapshot :exec
-- A report's transaction lasts while its client reads. The timeouts end that of a replica which is paused.
SELECT set_config(name, coalesce(wanted, format('%s', @max_milliseconds::bigint)), true)
FROM pg_settings
JOIN (VALUES
    ('idle_in_transaction_session_timeout', NULL),
    ('statement_timeout', NULL),
    ('transaction_timeout', NULL),
    -- It tempts the planner to read all postings in the order of their index, at twice the cost.
    ('enable_incremental_sort', 'off'),
    -- Workers would each have their own work_mem, and the database may share its cores with inventory's.
    ('max_parallel_workers_per_gather', '0'),
    ('work_mem', '32MB')
) AS settings (name, wanted) USING (name);

-- name: GetHeading :one
-- Inventory's clock may be ahead of this one, and now must not be before an entry that has been read.
SELECT read_through, closed_until, currency, time_zone, greatest(now(), read_through, latest_record_time)::timestamptz AS now
FROM progress
WHERE NOT rebuilding;
