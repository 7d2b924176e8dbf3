-- name: create_tables
CREATE TABLE stock (
    sku      text COLLATE "C" PRIMARY KEY,
    physical bigint NOT NULL,
    reserved bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 70);
CREATE TABLE orders (
    id         text COLLATE "C" PRIMARY KEY,
    skus       text[] NOT NULL,
    quantities bigint[] NOT NULL
);
CREATE TABLE tasks (
    id       text COLLATE "C" PRIMARY KEY,
    site_id  text NOT NULL,
    rider_id text NOT NULL DEFAULT '',
    version  bigint NOT NULL DEFAULT 1
) WITH (fillfactor = 70);

-- name: fill_stock
INSERT INTO stock (sku, physical) SELECT * FROM unnest($1::text[], $2::bigint[]);

-- name: sum_reserved
SELECT coalesce(sum(reserved), 0)::bigint, count(*) FILTER (WHERE reserved > physical) FROM stock;

-- name: insert_order
INSERT INTO orders VALUES ($1, $2, $3);

-- name: lock_stock
SELECT physical - reserved FROM stock WHERE sku = ANY ($1) ORDER BY sku FOR UPDATE;

-- name: take_stock
UPDATE stock SET reserved = reserved + ($2::bigint[])[array_position($1, sku)] WHERE sku = ANY ($1);

-- name: reserve_line
WITH taken AS (
    UPDATE stock SET reserved = reserved + $3 WHERE sku = $2 AND physical - reserved >= $3 RETURNING sku
)
INSERT INTO orders SELECT $1, ARRAY[sku], ARRAY[$3::bigint] FROM taken;

-- name: reserve_lines
-- Several rows must be locked in order, and all be sufficient, before any is changed.
WITH sufficient AS (
    SELECT sku FROM stock
    WHERE sku = ANY ($2) AND physical - reserved >= ($3::bigint[])[array_position($2, sku)]
    ORDER BY sku
    FOR UPDATE
), taken AS (
    UPDATE stock SET reserved = reserved + ($3::bigint[])[array_position($2, sku)]
    WHERE sku = ANY ($2) AND (SELECT count(*) FROM sufficient) = cardinality($2)
    RETURNING sku
)
INSERT INTO orders SELECT $1, $2, $3 WHERE EXISTS (SELECT FROM taken);

-- name: reassign
UPDATE tasks SET rider_id = $4, version = version + 1 WHERE id = $1 AND site_id = $2 AND version = $3;

-- name: sum_versions
SELECT sum(version)::bigint FROM tasks;

-- name: age_wal
-- A server that has run for a while reuses its log files. A new one stalls every commit while it
-- creates each, so make a stock of them first.
SELECT pg_logical_emit_message(false, 'bench', ''), pg_switch_wal() FROM generate_series(1, 32);
