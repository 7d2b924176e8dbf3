-- name: get_last_unmatched
SELECT coalesce(max(id), 0) FROM unmatched;

-- name: take_unmatched
WITH taken AS (
    DELETE FROM unmatched WHERE id IN (SELECT id FROM unmatched WHERE id <= $1 ORDER BY id LIMIT $2) RETURNING channel_id, order_id
)
SELECT DISTINCT channel_id, order_id FROM taken;

-- name: sum_stated
SELECT channel_id, order_id, statement_id, coupon, sum(amount)::bigint, currency
FROM unnest($1::text[], $2::text[]) AS wanted (channel_id, order_id) JOIN statement_lines USING (channel_id, order_id)
GROUP BY channel_id, order_id, statement_id, coupon, currency;

-- name: get_coupons
SELECT channel_id, order_id, amount, currency, time
FROM unnest($1::text[], $2::text[]) AS wanted (channel_id, order_id) JOIN payouts USING (channel_id, order_id)
WHERE coupon;

-- name: get_tickets_of_subjects
SELECT id, ticket FROM unnest($1::text[]) AS wanted (subject) JOIN tickets USING (subject);

-- name: count_differences
SELECT count(*) FROM findings WHERE lasting AND kind = 'statement_mismatch';
