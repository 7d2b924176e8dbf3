-- name: SumSpent :many
SELECT currency, sum(amount)::bigint AS amount,
       (SELECT count(DISTINCT (channel_id, order_id)) FROM payouts WHERE capped AND time > now() - interval '1 hour')::integer AS orders
FROM payouts
WHERE capped AND time > now() - interval '1 hour'
GROUP BY currency;

-- name: BookPayout :exec
INSERT INTO payouts (channel_id, order_id, coupon, number, amount, currency, capped)
VALUES (@channel_id, @order_id, @coupon, @number, @amount, @currency, @capped)
ON CONFLICT DO NOTHING;
