-- Records every change to a row of any service, whichever table a later release adds, but for the
-- tables below. Those only repeat what another table shows, or belong to background work.
CREATE TABLE public.changes (name text, before jsonb, after jsonb);

CREATE FUNCTION public.note_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO public.changes VALUES (TG_TABLE_SCHEMA || '.' || TG_TABLE_NAME, to_jsonb(OLD), to_jsonb(NEW));
    RETURN NULL;
END
$$;

DO $$
DECLARE
    watched regclass;
BEGIN
    FOR watched IN
        SELECT format('%I.%I', schemaname, tablename) FROM pg_tables
        WHERE schemaname IN ('inventory', 'sku_mapping', 'dispatch', 'transfer', 'reconciliation', 'channel_sync')
          AND tablename NOT IN ('feed', 'events', 'requests', 'leases', 'cursor', 'cursors', 'history')
          AND schemaname || '.' || tablename NOT IN (
              'inventory.order_keys', 'inventory.traffic', 'inventory.transfers', 'dispatch.pushes', 'transfer.attempts',
              'transfer.purchase_attempts', 'transfer.cost_journal',
              'reconciliation.channels', 'reconciliation.minutes', 'reconciliation.choices', 'channel_sync.listings'
          )
    LOOP
        EXECUTE format('CREATE TRIGGER note_change AFTER INSERT OR UPDATE OR DELETE ON %s FOR EACH ROW EXECUTE FUNCTION public.note_change()', watched);
    END LOOP;
END
$$;
