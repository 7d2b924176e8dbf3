-- name: LockStatements :exec
-- Edits and rounds of matching take turns, so a round sees one state of the statements.
LOCK TABLE statements IN EXCLUSIVE MODE;

-- name: ListStatements :many
SELECT id, lower(period) AS start_time, upper(period) AS end_time, channel_ids, refunds_only, revision FROM statements ORDER BY start_time;

-- name: GetStatement :one
SELECT id, lower(period) AS start_time, upper(period) AS end_time, channel_ids, refunds_only, revision FROM statements WHERE id = @id;

-- name: GetStatementLines :many
SELECT channel_id, order_id, coupon, amount, currency, platform_fulfilled FROM statement_lines WHERE statement_id = @statement_id ORDER BY 1, 2, 3, 4, 5, 6;

-- name: DeleteStatement :exec
DELETE FROM statements WHERE id = @id;

-- name: InsertStatement :exec
INSERT INTO statements (id, period, channel_ids, refunds_only, revision)
VALUES (@id, tstzrange(@start_time::timestamptz, @end_time::timestamptz), @channel_ids, @refunds_only, @revision);

-- name: InsertStatementLines :exec
INSERT INTO statement_lines (statement_id, channel_id, order_id, coupon, amount, currency, platform_fulfilled)
SELECT @statement_id, channel_id, order_id, coupon, amount, currency, platform_fulfilled
FROM unnest(@channel_ids::text[], @order_ids::text[], @coupons::boolean[], @amounts::bigint[], @currencies::text[], @platform_fulfilled::boolean[])
    AS lines (channel_id, order_id, coupon, amount, currency, platform_fulfilled);

-- name: UnmatchStatement :exec
-- The orders that a statement names, and those that it could have named.
INSERT INTO unmatched (channel_id, order_id)
SELECT channel_id, order_id FROM statement_lines WHERE statement_id = @id::text
UNION
SELECT channel_id, order_id FROM statements JOIN orders ON payout_time >= lower(period) - @reach::interval
WHERE id = @id AND (channel_ids = '{}' OR channel_id = ANY (channel_ids));
