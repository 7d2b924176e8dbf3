-- name: lock_statements
LOCK TABLE statements IN EXCLUSIVE MODE;

-- name: get_statement
SELECT id, lower(period), upper(period), revision FROM statements WHERE id = $1;

-- name: get_statement_lines
SELECT channel_id, order_id, coupon, amount, currency FROM statement_lines WHERE statement_id = $1 ORDER BY 1, 2, 3, 4, 5;

-- name: delete_statement
DELETE FROM statements WHERE id = $1;

-- name: get_overlapping
SELECT id FROM statements WHERE period && tstzrange($1, $2) LIMIT 1;

-- name: insert_statement
WITH statement AS (
    INSERT INTO statements (id, period, revision) VALUES ($1, tstzrange($2, $3), $9) RETURNING id
)
INSERT INTO statement_lines (statement_id, channel_id, order_id, coupon, amount, currency)
SELECT id, lines.* FROM statement, unnest($4::text[], $5::text[], $6::boolean[], $7::bigint[], $8::text[]) AS lines;

-- name: match_statements
-- A refund on a statement is held against all of its order's, whoever asked for them. One that
-- Tallyport booked is missed only once statements cover it, and a while after it.
WITH stated AS (
    SELECT channel_id, order_id, coupon, sum(amount)::bigint AS amount, string_agg(DISTINCT currency, '+') AS currency,
           string_agg(DISTINCT statement_id, ', ') AS statements
    FROM statement_lines
    GROUP BY channel_id, order_id, coupon
), covered AS (
    SELECT range_agg(period) AS periods FROM statements
)
SELECT channel_id, order_id, coupon, coalesce(stated.amount, 0), known.amount,
       coalesce(stated.currency, payouts.currency), coalesce(payouts.currency, stated.currency), coalesce(statements, '')
FROM stated
FULL JOIN payouts USING (channel_id, order_id, coupon)
LEFT JOIN orders USING (channel_id, order_id),
covered,
LATERAL (SELECT coalesce(CASE WHEN coupon THEN payouts.amount ELSE orders.refunded END, 0) AS amount) AS known
WHERE CASE
    WHEN stated.amount IS NULL THEN periods @> tstzrange(payouts.time, payouts.time + $1::interval)
    ELSE stated.amount <> known.amount OR stated.currency <> payouts.currency
END;
