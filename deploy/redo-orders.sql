-- Run on channel sync's database after inventory's was restored, with a time before the backup began:
--   psql --set ON_ERROR_STOP=1 --set since=2026-06-01T02:00:00Z --file redo-orders.sql URL
--
-- Channel sync takes these orders for reserved, and inventory may have lost them. Carrying one out
-- goes by what inventory has, so a second time does no harm. An order that waited for a mapping may
-- have been carried out long after it last changed, but it has had more than one attempt.
UPDATE channel_sync.orders SET due_time = now()
WHERE (update_time >= :'since' OR attempts > 1) AND snapshot::text <> '{}';
