-- +goose Up
-- Both large tables are rewritten once. An older replica can neither read an order nor move a unit afterwards.
SET LOCAL maintenance_work_mem = '256MB';

-- A pile is the rows that agree in everything that a list can be filtered by. An index keeps each
-- pile in order of id, so a list reads only the piles that match, however large the others are.

-- A number that stands for some ids in an index. The service works it out in the same way.
CREATE FUNCTION digest_of(ids text[]) RETURNS bigint LANGUAGE sql STABLE
RETURN ('x' || left(encode(sha256(convert_to(array_to_string(ids, E'\t'), 'UTF8')), 'hex'), 16))::bit(64)::bigint;

CREATE FUNCTION warehouses_of(allocations jsonb) RETURNS text[] LANGUAGE sql IMMUTABLE
RETURN ARRAY(SELECT DISTINCT (a ->> 'warehouse') COLLATE "C" FROM jsonb_array_elements(allocations) AS a ORDER BY 1);

DROP INDEX reservations_open;
ALTER TABLE reservations RENAME COLUMN warehouse_id TO pinned_warehouse_id;
ALTER TABLE reservations ADD COLUMN warehouse_set bigint, ADD COLUMN allocation_count integer;
ALTER TABLE reservations
    ALTER COLUMN warehouse_set TYPE bigint USING digest_of(warehouses_of(allocations)),
    ALTER COLUMN warehouse_set SET NOT NULL,
    ALTER COLUMN allocation_count TYPE integer USING jsonb_array_length(allocations),
    ALTER COLUMN allocation_count SET NOT NULL,
    ALTER COLUMN state TYPE text COLLATE "C",
    -- Building jsonb costs more than the rest of a long order's row.
    ALTER COLUMN allocations TYPE json;
DROP FUNCTION warehouses_of;
CREATE INDEX reservations_by_pile ON reservations (state, channel_id, warehouse_set, id);

-- One index probe for each pile. first_id is a reservation in it.
CREATE RECURSIVE VIEW reservation_piles (state, channel_id, warehouse_set, first_id) AS
(SELECT state, channel_id, warehouse_set, id FROM reservations ORDER BY state, channel_id, warehouse_set, id LIMIT 1)
UNION ALL
SELECT following.*
FROM reservation_piles AS pile, LATERAL (
    SELECT state, channel_id, warehouse_set, id
    FROM reservations
    WHERE (state, channel_id, warehouse_set) > (pile.state, pile.channel_id, pile.warehouse_set)
    ORDER BY state, channel_id, warehouse_set, id
    LIMIT 1
) AS following;

-- New orders that take from one stock row in one transaction share a row, of up to 100 entries.
-- Its quantity is their sum, their ids count up from its own, and the offsets are from its reservation_id.
CREATE FUNCTION channel_of(reservation_id bigint) RETURNS text LANGUAGE sql STABLE
RETURN coalesce((SELECT channel_id FROM reservations WHERE id = reservation_id), '');

DROP INDEX ledger_by_sku;
DROP INDEX ledger_by_reservation;
ALTER TABLE ledger RENAME TO ledger_rows;
ALTER TABLE ledger_rows
    ADD COLUMN pile              bigint,           -- the digest of from_warehouse_id, to_warehouse_id and channel_id
    ADD COLUMN channel_id        text COLLATE "C", -- empty unless it is an order's
    ADD COLUMN shared_offsets    bigint[],
    ADD COLUMN shared_quantities bigint[],
    ALTER COLUMN id SET INCREMENT BY 100;
ALTER TABLE ledger_rows
    ALTER COLUMN pile TYPE bigint USING digest_of(ARRAY[from_warehouse_id, to_warehouse_id, channel_of(reservation_id)]),
    ALTER COLUMN pile SET NOT NULL,
    ALTER COLUMN channel_id TYPE text COLLATE "C" USING channel_of(reservation_id),
    ALTER COLUMN channel_id SET NOT NULL;
DROP FUNCTION channel_of;
DROP FUNCTION digest_of;
SELECT setval(pg_get_serial_sequence('ledger_rows', 'id'), (coalesce(max(id), 0) / 100 + 1) * 100, false) FROM ledger_rows;
CREATE INDEX ledger_by_pile ON ledger_rows (pile, id);
CREATE INDEX ledger_by_sku ON ledger_rows (sku, pile, id);
CREATE INDEX ledger_by_reservation ON ledger_rows (reservation_id) WHERE reservation_id IS NOT NULL AND shared_offsets IS NULL;
-- An order's shared rows were recorded at its create_time.
CREATE INDEX ledger_shared ON ledger_rows (record_time) WHERE shared_offsets IS NOT NULL;

CREATE RECURSIVE VIEW ledger_piles (pile, from_warehouse_id, to_warehouse_id, channel_id) AS
(SELECT pile, from_warehouse_id, to_warehouse_id, channel_id FROM ledger_rows ORDER BY pile LIMIT 1)
UNION ALL
SELECT following.*
FROM ledger_piles AS previous, LATERAL (
    SELECT pile, from_warehouse_id, to_warehouse_id, channel_id FROM ledger_rows WHERE pile > previous.pile ORDER BY pile LIMIT 1
) AS following;

-- The ledger with one line for each entry.
CREATE VIEW ledger AS
SELECT id + entry.position - 1 AS id, entry.quantity, occurred_at, record_time, reservation_id + entry.reservation_offset AS reservation_id,
       allotment_id, transfer_id, sku, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause, caller, request_id, reason,
       channel_id, id AS row_id
FROM ledger_rows,
LATERAL unnest(coalesce(shared_offsets, '{0}'), coalesce(shared_quantities, ARRAY[quantity]))
    WITH ORDINALITY AS entry (reservation_offset, quantity, position);
CREATE TRIGGER append_only INSTEAD OF UPDATE OR DELETE ON ledger FOR EACH ROW EXECUTE FUNCTION refuse_ledger_change();

-- What each row takes from one bucket and gives to another.
CREATE VIEW ledger_postings AS
SELECT id AS row_id, sku,
       CASE side.sign WHEN 1 THEN to_warehouse_id ELSE from_warehouse_id END AS warehouse_id,
       CASE side.sign WHEN 1 THEN to_bucket ELSE from_bucket END AS bucket,
       side.sign * CASE WHEN shared_quantities IS NULL THEN quantity ELSE (SELECT sum(share)::bigint FROM unnest(shared_quantities) AS share) END AS quantity
FROM ledger_rows, (SELECT -1 AS sign UNION ALL SELECT 1) AS side;

-- A draft numbers its orders from one draw, before it knows what that is.
ALTER TABLE order_keys ALTER COLUMN reservation_id SET INCREMENT BY 2048;

-- +goose StatementBegin
CREATE FUNCTION require_current(is_current boolean) RETURNS boolean LANGUAGE plpgsql AS $$
BEGIN
    IF NOT is_current THEN
        RAISE serialization_failure USING MESSAGE = 'a draft is out of date', HINT = 'This is harmless: Tallyport decides its orders again.';
    END IF;
    RETURN true;
END
$$;
-- +goose StatementEnd

-- PostgreSQL parses each constraint anew for every statement, so one is much cheaper than seven.
ALTER TABLE stock
    DROP CONSTRAINT stock_physical_check, DROP CONSTRAINT stock_reserved_check, DROP CONSTRAINT stock_shortfall_check,
    DROP CONSTRAINT stock_incoming_check, DROP CONSTRAINT stock_damaged_check, DROP CONSTRAINT stock_oversold_check,
    DROP CONSTRAINT stock_check,
    ADD CONSTRAINT never_negative CHECK (least(physical, reserved - frozen, shortfall, incoming, damaged, frozen, oversold) >= 0),
    SET (fillfactor = 45); -- room for one batch to update every row of a page

CREATE INDEX allotments_by_channel ON allotments (channel_id, warehouse_id, sku, id);
CREATE INDEX transfers_with_stock ON transfers (id) WHERE holdings <> '[]';

-- What the ledger's rows up to last_row_id add up to, as an audit that found no difference read them.
CREATE TABLE checkpoint (
    only_row       boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    last_row_id    bigint NOT NULL DEFAULT 0,
    entries        bigint NOT NULL DEFAULT 0,
    -- When the oldest of those rows were last read.
    full_read_time timestamptz NOT NULL DEFAULT now()
);
INSERT INTO checkpoint DEFAULT VALUES;

CREATE TABLE checkpoint_balances (
    warehouse_id text COLLATE "C" NOT NULL,
    sku          text COLLATE "C" NOT NULL,
    bucket       text NOT NULL,
    quantity     numeric NOT NULL,
    PRIMARY KEY (warehouse_id, sku, bucket)
);

-- A pack of events stays in its row while it fits.
ALTER TABLE events ALTER COLUMN payload SET STORAGE MAIN;

-- The default compression takes ten times as long over a long order. A server may be built without this one.
-- +goose StatementBegin
DO $$
BEGIN
    ALTER TABLE reservations ALTER COLUMN lines SET COMPRESSION lz4, ALTER COLUMN allocations SET COMPRESSION lz4;
    ALTER TABLE events ALTER COLUMN payload SET COMPRESSION lz4;
    ALTER TABLE requests ALTER COLUMN result SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN
    NULL;
END
$$;
-- +goose StatementEnd
