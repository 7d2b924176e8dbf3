-- name: lock_statements
-- Edits and rounds of matching take turns, so a round sees one state of the statements.
LOCK TABLE statements IN EXCLUSIVE MODE;

-- name: list_scopes
SELECT id, lower(period), upper(period), channel_ids, refunds_only FROM statements ORDER BY 2;

-- name: get_statement
SELECT id, lower(period), upper(period), channel_ids, refunds_only, revision FROM statements WHERE id = $1;

-- name: get_statement_lines
SELECT channel_id, order_id, coupon, amount, currency FROM statement_lines WHERE statement_id = $1 ORDER BY 1, 2, 3, 4, 5;

-- name: delete_statement
DELETE FROM statements WHERE id = $1;

-- name: insert_statement
WITH statement AS (
    INSERT INTO statements (id, period, channel_ids, refunds_only, revision) VALUES ($1, tstzrange($2, $3), $4, $5, $6) RETURNING id
)
INSERT INTO statement_lines (statement_id, channel_id, order_id, coupon, amount, currency)
SELECT id, lines.* FROM statement, unnest($7::text[], $8::text[], $9::boolean[], $10::bigint[], $11::text[]) AS lines;

-- name: unmatch_statement
-- The orders that a statement names, and those that it could have named.
INSERT INTO unmatched (channel_id, order_id)
SELECT channel_id, order_id FROM statement_lines WHERE statement_id = $1
UNION
SELECT channel_id, order_id FROM statements JOIN orders ON payout_time >= lower(period) - $2::interval
WHERE id = $1 AND (channel_ids = '{}' OR channel_id = ANY (channel_ids));
