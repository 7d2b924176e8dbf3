-- name: RaiseFindings :many
-- One that lasts only has its evidence brought up to date.
INSERT INTO findings (finding) SELECT unnest(@findings::jsonb[])
ON CONFLICT (kind, subject) WHERE lasting DO UPDATE SET finding = excluded.finding, update_time = excluded.update_time
WHERE findings.finding <> excluded.finding
RETURNING id, finding, state, create_time, update_time, xmax = 0 AS is_new;

-- name: EndFindings :many
UPDATE findings SET lasting = false, update_time = clock_timestamp(), state = CASE state WHEN 'open' THEN 'resolved' ELSE state END
FROM unnest(@kinds::text[], @subjects::text[]) AS ended (kind, subject)
WHERE lasting AND findings.kind = ended.kind AND findings.subject = ended.subject
RETURNING id, finding, state, dismissal, create_time, update_time;

-- name: ListLasting :many
SELECT subject, finding ->> 'summary' AS summary FROM findings WHERE lasting AND kind = @kind;

-- name: DismissFinding :one
UPDATE findings
SET state = 'dismissed', update_time = clock_timestamp(), dismissal = @dismissal
WHERE id = @id AND state = 'open'
RETURNING id, finding, state, dismissal, create_time, update_time;

-- name: GetFinding :one
SELECT id, finding, state, dismissal, create_time, update_time FROM findings WHERE id = @id;

-- name: ListFindings :many
-- The filters' indexes are in the order of id + 0, for the reason that their migration gives.
SELECT id, finding, state, dismissal, create_time, update_time FROM findings
WHERE CASE WHEN @filtered::boolean THEN id + 0 ELSE id END > @after::bigint
  AND (@state::text = '' OR state = @state)
  AND (@kind::text = '' OR kind = @kind)
  AND (@channel_id::text = '' OR finding ->> 'channel' = @channel_id)
  AND (@order_id::text = '' OR finding ->> 'order' = @order_id)
ORDER BY CASE WHEN @filtered THEN id + 0 ELSE id END
LIMIT @max_rows;

-- name: SumGaps :many
-- Orders that agree add the same to both sums, so only those with a finding need a look. One
-- order alone is explained by its own.
SELECT finding ->> 'channel' AS channel_id, gap.minute, gap.sku,
       sum(ordered)::bigint AS ordered, sum(deducted)::bigint AS deducted, count(*) AS orders
FROM findings, jsonb_to_recordset(finding -> 'gaps') AS gap (minute timestamptz, sku text, ordered bigint, deducted bigint)
WHERE lasting AND kind IN ('quantity_mismatch', 'order_without_reservation', 'reservation_without_order')
GROUP BY 1, 2, 3
HAVING count(*) > 1 AND sum(ordered) <> sum(deducted);

-- name: ListUntried :many
-- A finding gets one compensation, whether that was carried out or dismissed.
SELECT finding FROM findings
WHERE lasting AND state = 'open' AND kind IN ('cancelled_but_reserved', 'paid_after_expiry') AND subject = ANY (@subjects::text[])
  AND NOT EXISTS (
    SELECT FROM tickets WHERE tickets.subject = findings.subject AND tickets.kind = findings.kind AND tickets.create_time >= findings.create_time
  )
ORDER BY create_time, id;
