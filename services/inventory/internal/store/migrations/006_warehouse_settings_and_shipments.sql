-- +goose Up
ALTER TABLE warehouses
    ADD COLUMN time_zone           text NOT NULL DEFAULT '', -- empty for its country's
    ADD COLUMN min_shelf_life_days integer NOT NULL DEFAULT 0 CHECK (min_shelf_life_days >= 0),
    ADD COLUMN created_with        jsonb NOT NULL DEFAULT '{}',
    ADD COLUMN revision            bigint NOT NULL DEFAULT 1;
UPDATE warehouses SET created_with = jsonb_build_object('name', name);
UPDATE network SET stamp = DEFAULT;

ALTER TABLE reservations ADD COLUMN shipments json;

-- The warehouses that an order has a part in. One that it was moved away from keeps an allocation with no units.
CREATE FUNCTION warehouses_with_part(allocations json) RETURNS text[] LANGUAGE sql IMMUTABLE
RETURN ARRAY(
    SELECT DISTINCT (warehouse #>> '{}') COLLATE "C"
    FROM jsonb_path_query(allocations::jsonb, '$[*] ? (@.reserved > 0 || @.shipped > 0 || @.released > 0).warehouse') AS warehouse
    ORDER BY 1
);

-- From now on a pile's warehouse_set is the digest of those alone.
UPDATE reservations
SET warehouse_set = ('x' || left(encode(sha256(convert_to(array_to_string(warehouses_with_part(allocations), E'\t'), 'UTF8')), 'hex'), 16))::bit(64)::bigint
WHERE allocation_count > 1 AND jsonb_path_exists(allocations::jsonb, '$[*] ? (!exists(@.reserved) && !exists(@.shipped) && !exists(@.released))');
