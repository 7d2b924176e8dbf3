-- name: measure_cursors
-- With every channel paused, no job is leased and the feeds are left unread on purpose.
SELECT ARRAY[feed, 'channel_sync'], sequence FROM cursors WHERE sequence IS NOT NULL AND EXISTS (SELECT FROM leases WHERE until > now());
