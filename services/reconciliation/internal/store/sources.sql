-- name: GetSource :one
SELECT id, channel_id, currency, silent_after, retired, revision, heard_time, nullif(watermark, 'epoch') AS watermark
FROM sources LEFT JOIN watermarks ON source_id = id
WHERE id = @id;

-- name: ListSources :many
SELECT id, channel_id, currency, silent_after, retired, revision, heard_time, nullif(watermark, 'epoch') AS watermark
FROM sources LEFT JOIN watermarks ON source_id = id
WHERE id > @after
ORDER BY id
LIMIT @max_rows;

-- name: ListSilentSources :many
SELECT id, channel_id, currency, silent_after, retired, revision, heard_time, NULL::timestamptz AS watermark
FROM sources
WHERE NOT retired AND heard_time < now() - silent_after;

-- name: ListSourceChannels :many
SELECT channel_id FROM streams WHERE source_id = @source_id::text
UNION
SELECT channel_id FROM sources WHERE id = @source_id AND channel_id <> '';

-- name: LockSource :exec
INSERT INTO sources (id) VALUES (@id) ON CONFLICT (id) DO UPDATE SET retired = sources.retired;

-- name: SaveSource :exec
UPDATE sources
SET channel_id = @channel_id, currency = @currency, silent_after = @silent_after, retired = @retired, revision = @revision
WHERE id = @id;

-- name: HearSource :exec
-- A watermark never goes back, but for what was declared ahead of the clock.
WITH heard AS (
    INSERT INTO sources (id, heard_time) VALUES (@source_id, now()) ON CONFLICT (id) DO UPDATE SET heard_time = now() RETURNING id
)
INSERT INTO partitions (source_id, partition, declared, followed)
SELECT id, @partition::integer, nullif(@declared::timestamptz, '0001-01-01Z'), nullif(@followed::timestamptz, '0001-01-01Z') FROM heard
ON CONFLICT (source_id, partition) DO UPDATE
SET declared = CASE WHEN partitions.declared > now() AND excluded.declared IS NOT NULL THEN greatest(now(), excluded.declared)
                    ELSE greatest(partitions.declared, excluded.declared) END,
    followed = greatest(partitions.followed, excluded.followed);

-- name: AddPartitions :exec
INSERT INTO partitions (source_id, partition) SELECT @source_id, unnest(@partitions::integer[]) ON CONFLICT DO NOTHING;

-- name: AddStream :exec
INSERT INTO streams (channel_id, stream, source_id, since) VALUES (@channel_id, @stream, @source_id, @since)
ON CONFLICT (channel_id, stream, source_id) DO UPDATE SET since = excluded.since WHERE excluded.since < streams.since;

-- name: GetMarks :many
-- Inventory owes every watched channel its reservations, beside any older stock system.
SELECT channel_id, stream, min(since) AS since, min(watermark) AS watermark
FROM (
    SELECT streams.channel_id, stream, since, watermark
    FROM streams JOIN watermarks USING (source_id) JOIN sources ON sources.id = source_id
    WHERE NOT retired
    UNION ALL
    SELECT id, 'stock', 'epoch', watermark FROM channels, (SELECT watermark FROM cursor LIMIT 1) AS cursor
) AS owed
GROUP BY channel_id, stream;

-- name: AddDeadLetters :exec
INSERT INTO dead_letters (source_id, cause, payload)
SELECT @source_id, cause, payload FROM unnest(@causes::text[], @payloads::text[]) AS letters (cause, payload)
ON CONFLICT DO NOTHING;

-- name: ListDeadLetters :many
-- The filter's index is in the order of id + 0, for the reason that its migration gives.
SELECT id, source_id, cause, payload, time FROM dead_letters
WHERE CASE WHEN @source_id::text <> '' THEN id + 0 ELSE id END > @after::bigint
  AND (@source_id = '' OR source_id = @source_id)
ORDER BY CASE WHEN @source_id <> '' THEN id + 0 ELSE id END
LIMIT @max_rows;
