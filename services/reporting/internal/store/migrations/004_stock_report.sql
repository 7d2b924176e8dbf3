-- +goose Up
-- +goose StatementBegin
-- As costing.Goods: partial is the part of value that was spent on the uncosted units.
CREATE TYPE goods AS (units bigint, uncosted bigint, value bigint, partial bigint);

CREATE TYPE pools_row AS (
    warehouse_id text COLLATE "C", sku text COLLATE "C",
    pool goods, blocked bigint, damaged bigint, in_transit goods
);

-- A pool is a SKU's physical, blocked and damaged units in a warehouse, which have one average cost.
CREATE FUNCTION pools_at(moment timestamptz) RETURNS SETOF pools_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT warehouse_id, sku,
           ROW(coalesce(sum(units) FILTER (WHERE state <> 'in_transit'), 0),
               coalesce(sum(uncosted) FILTER (WHERE state <> 'in_transit'), 0),
               coalesce(sum(spent_minor) FILTER (WHERE state <> 'in_transit'), 0),
               coalesce(sum(spent_on_uncosted_minor) FILTER (WHERE state <> 'in_transit'), 0))::goods,
           coalesce(sum(units) FILTER (WHERE state = 'blocked'), 0)::bigint,
           coalesce(sum(units) FILTER (WHERE state = 'damaged'), 0)::bigint,
           ROW(coalesce(sum(units) FILTER (WHERE state = 'in_transit'), 0),
               coalesce(sum(uncosted) FILTER (WHERE state = 'in_transit'), 0),
               coalesce(sum(spent_minor) FILTER (WHERE state = 'in_transit'), 0),
               0)::goods
    FROM reports.postings
    WHERE booked_at <= moment
    GROUP BY sku, warehouse_id;
END;

-- Some of a pool's units, at its average.
CREATE FUNCTION part_of(pool goods, units bigint, uncosted bigint) RETURNS goods
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    costed bigint := pool.units - pool.uncosted;
    partial bigint := coalesce(pool.partial::numeric * uncosted / nullif(pool.uncosted, 0), 0);
    rest bigint := coalesce((pool.value - pool.partial)::numeric * (units - uncosted) / nullif(costed, 0), 0);
BEGIN
    IF units = pool.units AND units <> 0 THEN
        RETURN pool;
    END IF;
    RETURN (units, uncosted, partial + rest, partial);
END
$$;

-- A part with its share of the uncosted units. A pool whose states cancel out has no average to give it.
CREATE FUNCTION even_part_of(pool goods, units bigint) RETURNS goods IMMUTABLE PARALLEL SAFE
RETURN part_of(pool, units, coalesce(((pool).uncosted::numeric * units / nullif((pool).units, 0))::bigint, units));

CREATE FUNCTION figure(whole goods) RETURNS bigint[] IMMUTABLE PARALLEL SAFE
RETURN figure((whole).units, (whole).uncosted, (whole).value);

-- A pool is divided by the differences of running parts, so that the pieces add up to it exactly. NULL is no part.
-- It spells figure out, since PL/pgSQL finds names as its caller, who may be a BI tool. In SQL it takes six times as long.
CREATE FUNCTION difference(whole goods, part goods) RETURNS bigint[]
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE
    units bigint := whole.units - coalesce(part.units, 0);
    uncosted bigint := whole.uncosted - coalesce(part.uncosted, 0);
    value bigint := whole.value - coalesce(part.value, 0);
BEGIN
    RETURN CASE WHEN value <> 0 OR uncosted = 0 THEN ARRAY[units, uncosted, value] ELSE ARRAY[units, uncosted] END;
END
$$;

CREATE TYPE stock_figures_row AS (
    warehouse_id text COLLATE "C", sku text COLLATE "C",
    physical bigint[], blocked bigint[], damaged bigint[], in_transit bigint[], total bigint[]
);

CREATE FUNCTION stock_figures(moment timestamptz) RETURNS SETOF stock_figures_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT warehouse_id, sku,
           CASE WHEN blocked = 0 AND damaged = 0 THEN figure(pool) ELSE difference(pool, even_part_of(pool, blocked + damaged)) END,
           CASE WHEN blocked = 0 THEN '{0,0,0}' ELSE difference(even_part_of(pool, blocked), NULL) END,
           CASE WHEN damaged = 0 THEN '{0,0,0}' ELSE difference(even_part_of(pool, blocked + damaged), even_part_of(pool, blocked)) END,
           figure(in_transit),
           figure((pool).units + (in_transit).units, (pool).uncosted + (in_transit).uncosted, (pool).value + (in_transit).value)
    FROM pools_at(moment)
    WHERE ((pool).units, (pool).value, blocked, damaged, (in_transit).units, (in_transit).value) <> (0, 0, 0, 0, 0, 0);
END;

CREATE TYPE stock_row AS (
    warehouse_id text COLLATE "C", sku text COLLATE "C",
    name text, currency text,
    physical bigint, uncosted bigint, value numeric,
    blocked bigint, blocked_uncosted bigint, blocked_value numeric,
    damaged bigint, damaged_uncosted bigint, damaged_value numeric,
    in_transit bigint, in_transit_uncosted bigint, in_transit_value numeric,
    total bigint, total_uncosted bigint, total_value numeric
);

CREATE FUNCTION reports.stock_at(moment timestamptz) RETURNS SETOF stock_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT warehouse_id, sku, name, currency,
           physical[1], physical[2], physical[3] * minor_unit,
           blocked[1], blocked[2], blocked[3] * minor_unit,
           damaged[1], damaged[2], damaged[3] * minor_unit,
           in_transit[1], in_transit[2], in_transit[3] * minor_unit,
           total[1], total[2], total[3] * minor_unit
    FROM stock_figures(moment)
    LEFT JOIN reports.products USING (sku)
    CROSS JOIN reports.progress
    WHERE must_be_whole((SELECT rebuilding FROM reports.progress));
END;

-- No entry is dated after it was recorded.
CREATE VIEW reports.stock AS
SELECT * FROM reports.stock_at('infinity');
-- +goose StatementEnd
