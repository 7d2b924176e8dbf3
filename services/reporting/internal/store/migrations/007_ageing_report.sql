-- +goose Up
-- +goose StatementBegin
-- Band 0 is before today, 1 is up to 30 days from it, and so on.
CREATE FUNCTION band_of(days integer) RETURNS integer IMMUTABLE PARALLEL SAFE
RETURN width_bucket(days, '{0,31,61,91,181,366}'::integer[]);

CREATE FUNCTION band_name(band integer) RETURNS text IMMUTABLE PARALLEL SAFE
RETURN coalesce(('{expired,0-30,31-60,61-90,91-180,181-365,over 365}'::text[])[band + 1], 'no date');

-- A pool's last units to come. The uncosted are taken for its oldest, as they are when units leave.
CREATE FUNCTION newest_part_of(pool goods, units bigint) RETURNS goods IMMUTABLE PARALLEL SAFE
RETURN part_of(pool, units, greatest(0, units - greatest(0, (pool).units - (pool).uncosted)));

CREATE TYPE age_figures_row AS (
    warehouse_id text COLLATE "C", sku text COLLATE "C",
    band integer, stock bigint[]
);

-- The units on hand are the last that arrived. Returns, counts and regrades are no arrivals, so what
-- they add is as old as the arrivals before those, or as the SKU's first day in the warehouse.
CREATE FUNCTION age_figures(moment timestamptz, zone text) RETURNS SETOF age_figures_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    WITH changes AS (
        SELECT warehouse_id, sku, occurred_at, units, uncosted, spent_minor AS value, spent_on_uncosted_minor AS partial,
               -- A receipt is corrected at its own time, so the two cancel within a band.
               CASE WHEN kind IN ('bought', 'put_away') OR kind = 'assembled' AND units > 0 THEN units ELSE 0 END AS arrived
        FROM reports.postings
        WHERE booked_at <= moment AND state <> 'in_transit'
        UNION ALL
        -- Only the ledger tells an adjustment from a count.
        SELECT to_warehouse_id, sku, occurred_at, 0::bigint, 0::bigint, 0::bigint, 0::bigint, quantity
        FROM reports.ledger
        WHERE booked_at <= moment AND cause = 'adjusted' AND from_bucket = 'outside'
    ), bands AS (
        SELECT warehouse_id, sku, band_of((SELECT (moment AT TIME ZONE zone)::date) - (occurred_at AT TIME ZONE zone)::date) AS band,
               sum(units) AS units, sum(uncosted) AS uncosted, sum(value) AS value, sum(partial) AS partial,
               greatest(sum(arrived), 0) AS arrived
        FROM changes
        GROUP BY 1, 2, 3
    ), running AS (
        SELECT warehouse_id, sku, band, arrived > 0 AS has_arrivals, band = max(band) OVER pool AS is_oldest,
               ROW(sum(units) OVER pool, sum(uncosted) OVER pool, sum(value) OVER pool, sum(partial) OVER pool)::goods AS pool,
               least(sum(arrived) OVER newest_first, greatest(sum(units) OVER pool, 0))::bigint AS units
        FROM bands
        WINDOW pool AS (PARTITION BY warehouse_id, sku), newest_first AS (pool ORDER BY band)
    ), parts AS (
        SELECT warehouse_id, sku, band,
               CASE WHEN is_oldest OR units > 0 AND units = (pool).units THEN pool ELSE newest_part_of(pool, units) END AS part
        FROM running
        WHERE has_arrivals OR is_oldest
    ), steps AS (
        SELECT warehouse_id, sku, band, part, lag(part) OVER (PARTITION BY warehouse_id, sku ORDER BY band) AS newer
        FROM parts
    )
    SELECT warehouse_id, sku, band, difference(part, newer)
    FROM steps
    WHERE ((part).units, (part).value) <> (coalesce((newer).units, 0), coalesce((newer).value, 0));
END;

CREATE TYPE expiry_figures_row AS (
    warehouse_id text COLLATE "C", sku text COLLATE "C",
    lot text COLLATE "C", expiry_date date, days_to_expiry integer, stock bigint[]
);

CREATE FUNCTION expiry_figures(moment timestamptz, zone text) RETURNS SETOF expiry_figures_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    WITH held AS (
        SELECT side.warehouse_id, sku, lot, sum(side.units) AS units
        FROM reports.ledger,
             LATERAL (VALUES (from_warehouse_id, from_bucket, -quantity), (to_warehouse_id, to_bucket, quantity)) AS side (warehouse_id, bucket, units)
        WHERE booked_at <= moment AND lot IS NOT NULL AND bucket IN ('free', 'reserved', 'blocked', 'set_aside', 'damaged')
        GROUP BY 1, 2, 3
        HAVING sum(side.units) <> 0
    ), parts AS (
        SELECT warehouse_id, sku, lot, expiry_date,
               even_part_of(pool, (sum(units) OVER (PARTITION BY warehouse_id, sku ORDER BY expiry_date, lot))::bigint) AS part
        FROM held
        JOIN pools_at(moment) USING (warehouse_id, sku)
        LEFT JOIN reports.lots USING (sku, lot)
    ), steps AS (
        SELECT parts.*, lag(part) OVER (PARTITION BY warehouse_id, sku ORDER BY expiry_date, lot) AS sooner
        FROM parts
    )
    SELECT warehouse_id, sku, lot, expiry_date, expiry_date - (moment AT TIME ZONE zone)::date, difference(part, sooner)
    FROM steps;
END;

CREATE TYPE ageing_figures_row AS (
    warehouse_id text COLLATE "C", sku text COLLATE "C",
    view text, band integer, lot text COLLATE "C", expiry_date date, days_to_expiry integer, stock bigint[]
);

CREATE FUNCTION ageing_figures(moment timestamptz, zone text) RETURNS SETOF ageing_figures_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT warehouse_id, sku, 'age'::text, band, NULL::text COLLATE "C", NULL::date, NULL::integer, stock
    FROM age_figures(moment, zone)
    UNION ALL
    SELECT warehouse_id, sku, 'expiry'::text, band_of(days_to_expiry), lot, expiry_date, days_to_expiry, stock
    FROM expiry_figures(moment, zone);
END;

CREATE TYPE reports.ageing_row AS (
    warehouse_id text COLLATE "C", sku text COLLATE "C",
    name text, currency text, view text, band text,
    lot text COLLATE "C", expiry_date date, days_to_expiry integer, units bigint, uncosted bigint, value numeric
);

CREATE FUNCTION reports.ageing_at(moment timestamptz) RETURNS SETOF reports.ageing_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT warehouse_id, sku, name, currency, view, band_name(band), lot, expiry_date, days_to_expiry, stock[1], stock[2], stock[3] * minor_unit
    FROM reports.progress
    CROSS JOIN ageing_figures(moment, time_zone)
    LEFT JOIN reports.products USING (sku)
    WHERE must_be_whole((SELECT rebuilding FROM reports.progress));
END;

CREATE VIEW reports.ageing AS
SELECT ageing.*
FROM reports.progress, reports.ageing_at(greatest(now(), read_through)) AS ageing
WHERE must_be_whole((SELECT rebuilding FROM progress));
-- +goose StatementEnd
