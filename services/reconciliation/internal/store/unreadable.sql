-- name: list_unreadable_subjects
SELECT subject FROM findings WHERE lasting AND kind = 'payment_unreadable' AND state = 'open' AND finding #>> '{evidence,source}' = $1;

-- name: list_correctable
SELECT finding FROM findings
WHERE lasting AND kind = 'payment_unreadable'
  AND (finding ->> 'order' IN (SELECT unnest($1::text[])) OR finding #>> '{evidence,event id}' IN (SELECT unnest($2::text[])));
