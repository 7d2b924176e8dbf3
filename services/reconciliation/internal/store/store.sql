-- name: GetClock :one
SELECT clock_timestamp() AS now;

-- name: PruneOrders :execrows
DELETE FROM orders
WHERE (channel_id, order_id) IN (
    SELECT channel_id, order_id FROM orders
    WHERE update_time < now() - @age::interval AND NOT open AND payout_time IS NULL
    LIMIT 10000
    FOR UPDATE SKIP LOCKED
);

-- name: PruneDeadLetters :execrows
-- A source's letters stay while a finding stands for those of them that have none of their own.
DELETE FROM dead_letters
WHERE id IN (
    SELECT id FROM dead_letters
    WHERE time < now() - @age::interval
      AND NOT EXISTS (SELECT FROM findings WHERE lasting AND kind = 'payment_unreadable' AND subject = source_id AND state = 'open')
    LIMIT 10000
);

-- name: PruneFindings :execrows
DELETE FROM findings WHERE id IN (SELECT id FROM findings WHERE NOT lasting AND update_time < now() - @age::interval LIMIT 10000);

-- name: PruneMinutes :execrows
DELETE FROM minutes WHERE (channel_id, minute) IN (SELECT channel_id, minute FROM minutes WHERE minute < now() - @age::interval LIMIT 10000);

-- name: PruneModels :execrows
DELETE FROM models
WHERE create_time < now() - @age::interval AND version < (SELECT max(version) FROM models newest WHERE newest.channel_id = models.channel_id);
