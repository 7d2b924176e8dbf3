-- name: save_traffic
INSERT INTO traffic (minute, channel_id, replica, counts) VALUES ($1, $2, $3, $4)
ON CONFLICT (minute, channel_id, replica) DO UPDATE SET counts = excluded.counts;

-- name: get_traffic
SELECT minute, channel_id, counts
FROM traffic
WHERE minute >= $1 AND minute < $2 AND ($3 = '' OR channel_id = $3)
ORDER BY minute, channel_id;

-- name: prune_traffic
DELETE FROM traffic
WHERE (minute, channel_id, replica) IN (
    SELECT minute, channel_id, replica FROM traffic WHERE minute < now() - $1::interval LIMIT 10000
);
