-- +goose Up
-- The times of a list's rows from first_id to last_id, which are all that there will ever be between
-- those ids. A list's spans follow each other, and its newest rows are in none.
CREATE TABLE spans (
    list     text COLLATE "C" NOT NULL,
    first_id bigint NOT NULL,
    last_id  bigint NOT NULL,
    earliest timestamptz NOT NULL,
    latest   timestamptz NOT NULL,
    PRIMARY KEY (list, last_id)
);

-- The time by which each list is narrowed to a period. It never changes.
CREATE VIEW list_times AS
SELECT 'ledger'::text AS list, id, occurred_at AS time FROM ledger_rows
UNION ALL
SELECT 'orders', id, coalesce(order_time, create_time) FROM reservations;
