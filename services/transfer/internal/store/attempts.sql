-- name: NumberAttempt :one
-- The range is every id that starts with the stem and a full stop.
SELECT coalesce(max(split_part(id, '.', 2)::integer + (outcome IS NOT NULL)::integer), 1) AS number
FROM attempts WHERE id > @stem::text || '.' AND id < @stem::text || '/';

-- name: InsertAttempt :exec
INSERT INTO attempts (id, transfer_id, request_id, step, request) VALUES (@id, @transfer_id, @request_id, @step, @request)
ON CONFLICT (id) DO UPDATE SET request = excluded.request, create_time = now() WHERE attempts.plan IS NULL;

-- name: GetAttempt :one
SELECT request, plan, outcome FROM attempts WHERE id = @id;

-- name: BeginAttempt :exec
UPDATE attempts SET plan = @plan WHERE id = @id;

-- name: EndAttempt :exec
UPDATE attempts SET request = NULL, plan = NULL, outcome = @outcome WHERE id = @id;

-- name: PruneAttempts :execrows
DELETE FROM attempts
WHERE id IN (SELECT id FROM attempts WHERE create_time < now() - @age::interval AND plan IS NULL LIMIT 1000 FOR UPDATE SKIP LOCKED);

-- name: GetStepsTaken :many
SELECT entry FROM timeline
WHERE transfer_id = @transfer_id AND entry ->> 'step' = ANY (@steps::text[]) AND NOT entry ? 'refusal'
ORDER BY id;

-- name: SaveTransfer :exec
INSERT INTO transfers (id, head, lines) VALUES (@id, @head, @lines)
ON CONFLICT (id) DO UPDATE SET head = excluded.head, lines = excluded.lines;

-- name: ClearHoldings :exec
DELETE FROM holdings WHERE transfer_id = @transfer_id AND sku = ANY (@skus::text[]);

-- name: InsertHoldings :exec
INSERT INTO holdings (transfer_id, sku, pool, quantity, unit_value, currency)
SELECT @transfer_id, unnest(@skus::text[]), unnest(@pools::text[]), unnest(@quantities::bigint[]),
       unnest(@unit_values::bigint[]), unnest(@currencies::text[]);
