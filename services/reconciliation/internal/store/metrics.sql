-- name: MeasureCursor :many
SELECT ARRAY['inventory', 'reconciliation'] AS labels, sequence AS figure FROM cursor;

-- name: MeasureFindings :many
SELECT ARRAY[kind] AS labels, count(*) AS figure FROM findings WHERE lasting AND state = 'open' GROUP BY kind;

-- name: MeasureTickets :many
SELECT ARRAY[state] AS labels, count(*) AS figure FROM tickets WHERE state IN ('needs_approval', 'needs_action', 'needs_review') GROUP BY state;

-- name: MeasureBreaker :many
SELECT ARRAY[]::text[] AS labels, count(policy -> 'breaker_tripped') AS figure FROM policy;
