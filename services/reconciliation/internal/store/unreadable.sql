-- name: ListUnreadableSubjects :many
SELECT subject FROM findings
WHERE lasting AND kind = 'payment_unreadable' AND state = 'open' AND finding #>> '{evidence,source}' = @source_id::text;

-- name: ListCorrectable :many
SELECT finding FROM findings
WHERE lasting AND kind = 'payment_unreadable'
  AND (finding ->> 'order' IN (SELECT unnest(@order_ids::text[])) OR finding #>> '{evidence,event id}' IN (SELECT unnest(@event_ids::text[])));
