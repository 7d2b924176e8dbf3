-- name: list_sources
SELECT id, channel_id, currency, silent_after, retired, nullif(watermark, 'epoch'), heard_time, revision
FROM sources LEFT JOIN watermarks ON source_id = id
WHERE id > $1 AND ($2 = '' OR id = $2)
ORDER BY id
LIMIT $3;

-- name: list_silent_sources
SELECT id, channel_id, currency, silent_after, retired, NULL::timestamptz, heard_time, revision
FROM sources
WHERE NOT retired AND heard_time < now() - silent_after;

-- name: list_source_channels
SELECT channel_id FROM streams WHERE source_id = $1
UNION
SELECT channel_id FROM sources WHERE id = $1 AND channel_id <> '';

-- name: lock_source
INSERT INTO sources (id) VALUES ($1) ON CONFLICT (id) DO UPDATE SET retired = sources.retired;

-- name: save_source
UPDATE sources SET channel_id = $2, currency = $3, silent_after = $4, retired = $5, revision = $6 WHERE id = $1;

-- name: hear_source
-- A watermark never goes back, but for what was declared ahead of the clock.
WITH heard AS (
    INSERT INTO sources (id, heard_time) VALUES ($1, now()) ON CONFLICT (id) DO UPDATE SET heard_time = now() RETURNING id
)
INSERT INTO partitions (source_id, partition, declared, followed) SELECT id, $2, $3, $4 FROM heard
ON CONFLICT (source_id, partition) DO UPDATE
SET declared = CASE WHEN partitions.declared > now() AND excluded.declared IS NOT NULL THEN greatest(now(), excluded.declared)
                    ELSE greatest(partitions.declared, excluded.declared) END,
    followed = greatest(partitions.followed, excluded.followed);

-- name: add_partitions
INSERT INTO partitions (source_id, partition) SELECT $1, unnest($2::integer[]) ON CONFLICT DO NOTHING;

-- name: add_stream
INSERT INTO streams (channel_id, stream, source_id, since) VALUES ($1, $2, $3, $4)
ON CONFLICT (channel_id, stream, source_id) DO UPDATE SET since = excluded.since WHERE excluded.since < streams.since;

-- name: get_marks
-- Inventory owes every watched channel its reservations, beside any older stock system.
SELECT channel_id, stream, min(since), min(watermark)
FROM (
    SELECT streams.channel_id, stream, since, watermark
    FROM streams JOIN watermarks USING (source_id) JOIN sources ON sources.id = source_id
    WHERE NOT retired
    UNION ALL
    SELECT id, 'stock', 'epoch', watermark FROM channels, (SELECT watermark FROM cursor LIMIT 1) AS cursor
) AS owed
GROUP BY channel_id, stream;

-- name: add_dead_letters
INSERT INTO dead_letters (source_id, cause, payload) SELECT $1, * FROM unnest($2::text[], $3::text[]) ON CONFLICT DO NOTHING;

-- name: list_dead_letters
SELECT id, source_id, cause, payload, time FROM dead_letters
WHERE CASE WHEN $2 <> '' THEN id + 0 ELSE id END > $1 AND ($2 = '' OR source_id = $2)
ORDER BY CASE WHEN $2 <> '' THEN id + 0 ELSE id END
LIMIT $3;
