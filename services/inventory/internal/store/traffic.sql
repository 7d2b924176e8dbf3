-- name: SaveTraffic :exec
INSERT INTO traffic (minute, channel_id, replica, counts) VALUES (@minute, @channel_id, @replica, @counts)
ON CONFLICT (minute, channel_id, replica) DO UPDATE SET counts = excluded.counts;

-- name: GetTraffic :many
SELECT minute, channel_id, counts
FROM traffic
WHERE minute >= @start_time AND minute < @end_time AND (@channel_id::text = '' OR channel_id = @channel_id)
ORDER BY minute, channel_id;

-- name: PruneTraffic :execrows
DELETE FROM traffic
WHERE (minute, channel_id, replica) IN (
    SELECT minute, channel_id, replica FROM traffic WHERE minute < now() - @age::interval LIMIT 10000
);
