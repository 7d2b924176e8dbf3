-- name: measure_cursor
SELECT ARRAY['inventory', 'reconciliation'], sequence FROM cursor;

-- name: measure_findings
SELECT ARRAY[kind], count(*) FROM findings WHERE lasting AND state = 'open' GROUP BY kind;

-- name: measure_tickets
SELECT ARRAY[state], count(*) FROM tickets WHERE state IN ('needs_approval', 'needs_action', 'needs_review') GROUP BY state;

-- name: measure_breaker
SELECT ARRAY[]::text[], count(policy -> 'breaker_tripped') FROM policy;
