-- name: WaitBriefly :exec
SELECT set_config('lock_timeout', '2s', true);

-- name: DropCopy :exec
TRUNCATE progress, entries, postings, checkpoints, parts, lines, charges, allocations, prices, opening_costs, stale_skus, stale_documents;

-- name: StartProgress :exec
INSERT INTO progress DEFAULT VALUES;

-- name: AnalyseCopy :exec
ANALYZE progress, entries, postings, parts, lines, charges, allocations, prices;

-- name: DeleteCopy :exec
-- The lock keeps writers out, as TRUNCATE's would, and lets readers be.
DO $$
DECLARE
    tables regclass[] := ARRAY(
        SELECT oid FROM pg_class
        WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND relname NOT IN ('migrations', 'leases')
    );
    copied regclass;
BEGIN
    EXECUTE format('LOCK %s IN EXCLUSIVE MODE', array_to_string(tables, ', '));
    FOREACH copied IN ARRAY tables LOOP
        EXECUTE format('DELETE FROM %s', copied);
    END LOOP;
END
$$;
