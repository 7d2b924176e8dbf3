-- name: GetCheckpoint :one
SELECT last_row_id, entries, full_read_time, now()::timestamptz AS now FROM checkpoint;

-- name: LockCheckpoint :one
SELECT last_row_id FROM checkpoint FOR UPDATE;

-- name: DropCheckpoint :exec
WITH dropped AS (DELETE FROM checkpoint_balances)
UPDATE checkpoint SET last_row_id = 0, entries = 0, full_read_time = now();

-- name: AdvanceCheckpoint :exec
WITH added AS (
    INSERT INTO checkpoint_balances AS balance (warehouse_id, sku, bucket, lot, quantity)
    SELECT warehouse_id, sku, bucket, coalesce(lot, ''), sum(quantity)
    FROM ledger_postings
    WHERE row_id > @after::bigint AND row_id <= @last_row_id::bigint
    GROUP BY warehouse_id, sku, bucket, lot
    ON CONFLICT (warehouse_id, sku, bucket, lot) DO UPDATE SET quantity = balance.quantity + excluded.quantity
)
UPDATE checkpoint
SET last_row_id = @last_row_id,
    full_read_time = CASE WHEN checkpoint.last_row_id = 0 THEN now() ELSE full_read_time END,
    entries = entries + (
        SELECT coalesce(sum(coalesce(cardinality(shared_quantities), 1)), 0) FROM ledger_rows WHERE id > @after AND id <= @last_row_id
    );
