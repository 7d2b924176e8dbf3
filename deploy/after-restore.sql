-- Run on each database that was restored, before its service starts:
--   psql --set ON_ERROR_STOP=1 --file after-restore.sql URL
--
-- A restored counter would hand out again the numbers that it gave between the backup and the
-- failure. A consumer would then skip new events as ones that it has seen, and a new ticket's calls
-- would pass for repeats of a lost one's. So each jumps to the clock, in microseconds, which is past
-- every number given so far, also after an earlier restore. Older cursors get OUT_OF_RANGE.
DO $$
DECLARE
    jump  bigint := extract(epoch FROM clock_timestamp()) * 1000000;
    owner text;
BEGIN
    FOREACH owner IN ARRAY '{sku_mapping, inventory, dispatch, transfer, reconciliation, channel_sync}'::text[] LOOP
        CONTINUE WHEN to_regclass(owner || '.feed') IS NULL;
        EXECUTE format('TRUNCATE %1$I.events; UPDATE %1$I.feed SET pruned_sequence = %2$s, head_sequence = %2$s', owner, jump);
    END LOOP;

    IF to_regclass('dispatch.pushes') IS NOT NULL THEN
        TRUNCATE dispatch.pushes;
        UPDATE dispatch.riders SET last_push = jump;
        UPDATE dispatch.receipts SET pruned = jump, sent = jump, acknowledged = jump;
    END IF;

    IF to_regclass('reconciliation.tickets') IS NOT NULL THEN
        PERFORM setval(pg_get_serial_sequence(name, 'id'), jump) FROM unnest('{reconciliation.tickets, reconciliation.findings}'::text[]) AS name;
    END IF;
END
$$;
