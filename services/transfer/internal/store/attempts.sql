-- name: number_attempt
-- The range is every id that starts with the stem and a full stop.
SELECT coalesce(max(split_part(id, '.', 2)::integer + (outcome IS NOT NULL)::integer), 1)
FROM attempts WHERE id > $1 || '.' AND id < $1 || '/';

-- name: insert_attempt
INSERT INTO attempts (id, transfer_id, request_id, step, request) VALUES ($1, $2, $3, $4, $5)
ON CONFLICT (id) DO UPDATE SET request = excluded.request, create_time = now() WHERE attempts.plan IS NULL;

-- name: get_attempt
SELECT request, plan, outcome FROM attempts WHERE id = $1;

-- name: begin_attempt
UPDATE attempts SET plan = $2 WHERE id = $1;

-- name: end_attempt
UPDATE attempts SET request = NULL, plan = NULL, outcome = $2 WHERE id = $1;

-- name: prune_attempts
DELETE FROM attempts
WHERE id IN (SELECT id FROM attempts WHERE create_time < now() - $1::interval AND plan IS NULL LIMIT 1000 FOR UPDATE SKIP LOCKED);

-- name: get_steps_taken
SELECT entry FROM timeline WHERE transfer_id = $1 AND entry ->> 'step' = ANY ($2) AND NOT entry ? 'refusal' ORDER BY id;

-- name: save_transfer
INSERT INTO transfers (id, head, lines) VALUES ($1, $2, $3)
ON CONFLICT (id) DO UPDATE SET head = excluded.head, lines = excluded.lines;

-- name: clear_holdings
DELETE FROM holdings WHERE transfer_id = $1 AND sku = ANY ($2);

-- name: insert_holdings
INSERT INTO holdings (transfer_id, sku, pool, quantity, unit_value, currency)
SELECT $1, * FROM unnest($2::text[], $3::text[], $4::bigint[], $5::bigint[], $6::text[]);
