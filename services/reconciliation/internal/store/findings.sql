-- name: raise_findings
-- One that lasts only has its evidence brought up to date, and is not returned.
WITH raised AS (
    INSERT INTO findings (finding) SELECT * FROM unnest($1::jsonb[])
    ON CONFLICT (kind, subject) WHERE lasting DO UPDATE SET finding = excluded.finding, update_time = excluded.update_time
    WHERE findings.finding <> excluded.finding
    RETURNING id, finding, state, dismissal, create_time, update_time, xmax = 0 AS inserted
)
SELECT id, finding, state, dismissal, create_time, update_time FROM raised WHERE inserted;

-- name: end_findings
UPDATE findings SET lasting = false, update_time = clock_timestamp(), state = CASE state WHEN 'open' THEN 'resolved' ELSE state END
FROM unnest($1::text[], $2::text[]) AS ended (kind, subject)
WHERE lasting AND findings.kind = ended.kind AND findings.subject = ended.subject
RETURNING id, finding, state, dismissal, create_time, update_time;

-- name: list_lasting
SELECT subject, finding ->> 'summary' FROM findings WHERE lasting AND kind = $1;

-- name: dismiss_finding
UPDATE findings
SET state = 'dismissed', update_time = clock_timestamp(), dismissal = $2
WHERE id = $1 AND state = 'open'
RETURNING id, finding, state, dismissal, create_time, update_time;

-- name: get_finding
SELECT id, finding, state, dismissal, create_time, update_time FROM findings WHERE id = $1;

-- name: list_findings
SELECT id, finding, state, dismissal, create_time, update_time FROM findings
WHERE CASE WHEN $7 THEN id + 0 ELSE id END > $1
  AND ($2 = '' OR state = $2)
  AND ($3 = '' OR kind = $3)
  AND ($4 = '' OR finding ->> 'channel' = $4)
  AND ($5 = '' OR finding ->> 'order' = $5)
ORDER BY CASE WHEN $7 THEN id + 0 ELSE id END
LIMIT $6;

-- name: sum_gaps
-- Orders that agree add the same to both sums, so only those with a finding need a look. One
-- order alone is explained by its own.
SELECT finding ->> 'channel', gap.minute, gap.sku, sum(ordered)::bigint, sum(deducted)::bigint, count(*)
FROM findings, jsonb_to_recordset(finding -> 'gaps') AS gap (minute timestamptz, sku text, ordered bigint, deducted bigint)
WHERE lasting AND kind IN ('quantity_mismatch', 'order_without_reservation', 'reservation_without_order')
GROUP BY 1, 2, 3
HAVING count(*) > 1 AND sum(ordered) <> sum(deducted);

-- name: list_news
-- A finding that a late event ends within seconds is no news.
(SELECT false, id, kind, finding ->> 'summary', concat_ws('/', finding ->> 'channel', finding ->> 'order'), state = 'open'
 FROM findings WHERE NOT notified AND create_time < now() - $1::interval ORDER BY id LIMIT 50000)
UNION ALL
(SELECT true, id, kind, ticket ->> 'summary', concat_ws('/', ticket ->> 'channel', ticket ->> 'order'), state NOT IN ('approved', 'dismissed')
 FROM tickets WHERE NOT notified AND update_time < now() - $1::interval ORDER BY id LIMIT 50000);

-- name: mark_findings_notified
UPDATE findings SET notified = true WHERE id IN (SELECT id FROM findings WHERE id = ANY ($1) FOR UPDATE SKIP LOCKED);

-- name: mark_tickets_notified
UPDATE tickets SET notified = true WHERE id IN (SELECT id FROM tickets WHERE id = ANY ($1) FOR UPDATE SKIP LOCKED);

-- name: list_to_review
SELECT ticket ->> 'channel', ticket ->> 'order' FROM tickets WHERE live
UNION
SELECT finding ->> 'channel', finding ->> 'order' FROM findings
WHERE lasting AND state = 'open' AND kind IN ('cancelled_but_reserved', 'paid_after_expiry');

-- name: list_untried
-- A finding gets one compensation, whether that was carried out or dismissed.
SELECT finding FROM findings
WHERE lasting AND state = 'open' AND kind IN ('cancelled_but_reserved', 'paid_after_expiry') AND subject = ANY ($1)
  AND NOT EXISTS (
    SELECT FROM tickets WHERE tickets.subject = findings.subject AND tickets.kind = findings.kind AND tickets.create_time >= findings.create_time
  )
ORDER BY create_time, id;
