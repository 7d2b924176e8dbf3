-- name: MeasureCursors :many
-- With every channel paused, no job is leased and the feeds are left unread on purpose.
SELECT ARRAY[feed, 'channel_sync']::text[] AS labels, coalesce(sequence, 0)::bigint AS figure FROM cursors
WHERE sequence IS NOT NULL AND EXISTS (SELECT FROM leases WHERE until > now());
