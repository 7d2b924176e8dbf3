-- name: GetLastUnmatched :one
SELECT coalesce(max(id), 0) AS id FROM unmatched;

-- name: TakeUnmatched :many
WITH taken AS (
    DELETE FROM unmatched WHERE id IN (SELECT id FROM unmatched WHERE id <= @last::bigint ORDER BY id LIMIT @max_rows) RETURNING channel_id, order_id
)
SELECT DISTINCT channel_id, order_id FROM taken;

-- name: SumStated :many
SELECT lines.channel_id, lines.order_id, statement_id, coupon, sum(amount)::bigint AS amount, currency,
       bool_or(platform_fulfilled)::boolean AS platform_fulfilled
FROM unnest(@channel_ids::text[], @order_ids::text[]) AS wanted (channel_id, order_id) JOIN statement_lines AS lines USING (channel_id, order_id)
GROUP BY lines.channel_id, lines.order_id, statement_id, coupon, currency;

-- name: GetCoupons :many
SELECT payouts.channel_id, payouts.order_id, amount, currency, time
FROM unnest(@channel_ids::text[], @order_ids::text[]) AS wanted (channel_id, order_id) JOIN payouts USING (channel_id, order_id)
WHERE coupon;

-- name: CountDifferences :one
SELECT count(*)::integer AS differences FROM findings WHERE lasting AND kind = 'statement_mismatch';
