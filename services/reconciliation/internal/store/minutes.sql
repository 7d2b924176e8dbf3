-- name: GetCounted :one
SELECT coalesce(orders, 0) AS orders, coalesce(paid / nullif(payments, 0), 0)::double precision AS mean_payment,
       EXISTS (SELECT FROM streams WHERE streams.channel_id = @channel_id AND stream = 'orders') AS reported, measured IS NOT NULL AS scored
FROM (SELECT) AS always LEFT JOIN minutes ON minutes.channel_id = @channel_id AND minute = @minute;

-- name: GetPeerOrders :many
SELECT (measured ->> 'orders')::double precision AS orders FROM minutes
WHERE channel_id = @channel_id AND minute = ANY (@minutes::timestamptz[]) AND measured IS NOT NULL;

-- name: SaveMinute :exec
INSERT INTO minutes (channel_id, minute, measured, score, model_version) VALUES (@channel_id, @minute, @measured, @score, @model_version)
ON CONFLICT (channel_id, minute) DO UPDATE SET measured = excluded.measured, score = excluded.score, model_version = excluded.model_version;

-- name: ListMinutes :many
SELECT measured, score, model_version FROM minutes
WHERE channel_id = @channel_id AND measured IS NOT NULL AND (@before::timestamptz = '0001-01-01Z' OR minute < @before)
ORDER BY minute DESC
LIMIT @max_rows;

-- name: ListSamples :many
-- The last 30 days, and every minute of a promotion or with a verdict. One that waits for its
-- verdict is left out.
SELECT measured, state IS NOT DISTINCT FROM 'approved' AS anomalous
FROM minutes
LEFT JOIN tickets ON kind = 'anomaly' AND ticket ->> 'channel' = channel_id AND (ticket ->> 'minute')::timestamptz = minute
WHERE channel_id = @channel_id AND measured IS NOT NULL AND coalesce(state IN ('approved', 'dismissed'), true)
  AND (minute > now() - interval '30 days' OR state IS NOT NULL OR EXISTS (
    SELECT FROM unnest(@promotion_starts::timestamptz[], @promotion_ends::timestamptz[]) AS promotion (start, finish)
    WHERE minute >= start AND minute < finish
  ))
ORDER BY minute;

-- name: GetModel :one
SELECT version, model, create_time FROM models WHERE channel_id = @channel_id ORDER BY version DESC LIMIT 1;

-- name: SaveModel :exec
INSERT INTO models (channel_id, version, model)
VALUES (@channel_id, (SELECT coalesce(max(version), 0) + 1 FROM models WHERE channel_id = @channel_id), @model)
ON CONFLICT DO NOTHING;

-- name: CountMeasured :one
SELECT count(*) FROM minutes WHERE channel_id = @channel_id AND measured IS NOT NULL AND minute > now() - interval '30 days';

-- name: CountMinute :exec
INSERT INTO minutes (channel_id, minute, orders, payments, paid) VALUES (@channel_id, @minute, @orders, @payments, @paid::bigint)
ON CONFLICT (channel_id, minute) DO UPDATE
SET orders = minutes.orders + excluded.orders, payments = minutes.payments + excluded.payments, paid = minutes.paid + excluded.paid;
