-- +goose Up
-- An order is open, and so is kept, until the rule in Go has said otherwise. The next checks ask it about those stored so far.
ALTER TABLE orders
    ADD COLUMN open        boolean NOT NULL DEFAULT true,
    -- When it last changed, if it has a refund or a coupon.
    ADD COLUMN payout_time timestamptz;
UPDATE orders SET payout_time = update_time WHERE refunded > 0 OR (channel_id, order_id) IN (SELECT channel_id, order_id FROM payouts);
CREATE INDEX orders_open ON orders (channel_id, order_id) WHERE open;
CREATE INDEX orders_by_payout_time ON orders (payout_time) WHERE payout_time IS NOT NULL;

-- Statements of different channels may cover the same time. One that names no channel covers all.
ALTER TABLE statements
    DROP CONSTRAINT statements_period_excl,
    ADD COLUMN channel_ids  text[] NOT NULL DEFAULT '{}',
    ADD COLUMN refunds_only boolean NOT NULL DEFAULT false;
CREATE INDEX statement_lines_by_order ON statement_lines (channel_id, order_id);

-- The orders that must be held against the statements again. One may be here several times, so that no writer waits for another.
CREATE TABLE unmatched (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    channel_id text COLLATE "C" NOT NULL,
    order_id   text COLLATE "C" NOT NULL
);
INSERT INTO unmatched (channel_id, order_id)
SELECT channel_id, order_id FROM statement_lines
UNION
SELECT channel_id, order_id FROM orders WHERE payout_time IS NOT NULL AND EXISTS (SELECT FROM statements);
