-- name: get_counted
SELECT coalesce(orders, 0), coalesce(paid / nullif(payments, 0), 0)::double precision,
       EXISTS (SELECT FROM streams WHERE channel_id = $1 AND stream = 'orders'), measured IS NOT NULL
FROM (SELECT) AS always LEFT JOIN LATERAL (SELECT * FROM minutes WHERE channel_id = $1 AND minute = $2) AS counted ON true;

-- name: get_peer_orders
SELECT (measured ->> 'orders')::double precision FROM minutes WHERE channel_id = $1 AND minute = ANY ($2) AND measured IS NOT NULL;

-- name: save_minute
INSERT INTO minutes (channel_id, minute, measured, score, model_version) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (channel_id, minute) DO UPDATE SET measured = excluded.measured, score = excluded.score, model_version = excluded.model_version;

-- name: list_minutes
SELECT measured, score, model_version FROM minutes
WHERE channel_id = $1 AND measured IS NOT NULL AND ($2::timestamptz IS NULL OR minute < $2)
ORDER BY minute DESC
LIMIT $3;

-- name: list_samples
-- The last 30 days, and every minute of a promotion or with a verdict. One that waits for its
-- verdict is left out.
SELECT measured, state IS NOT DISTINCT FROM 'approved'
FROM minutes
LEFT JOIN tickets ON kind = 'anomaly' AND ticket ->> 'channel' = channel_id AND (ticket ->> 'minute')::timestamptz = minute
WHERE channel_id = $1 AND measured IS NOT NULL AND coalesce(state IN ('approved', 'dismissed'), true)
  AND (minute > now() - interval '30 days' OR state IS NOT NULL
       OR EXISTS (SELECT FROM unnest($2::timestamptz[], $3::timestamptz[]) AS promotion (start, finish) WHERE minute >= start AND minute < finish))
ORDER BY minute;

-- name: get_model
SELECT version, model, create_time FROM models WHERE channel_id = $1 ORDER BY version DESC LIMIT 1;

-- name: save_model
INSERT INTO models (channel_id, version, model)
SELECT $1, coalesce(max(version), 0) + 1, $2 FROM models WHERE channel_id = $1
ON CONFLICT DO NOTHING;

-- name: count_measured
SELECT count(*) FROM minutes WHERE channel_id = $1 AND measured IS NOT NULL AND minute > now() - interval '30 days';

-- name: count_minute
INSERT INTO minutes (channel_id, minute, orders, payments, paid) VALUES ($1, $2, $3, $4, $5::bigint)
ON CONFLICT (channel_id, minute) DO UPDATE
SET orders = minutes.orders + excluded.orders, payments = minutes.payments + excluded.payments, paid = minutes.paid + excluded.paid;
