-- +goose Up
-- +goose StatementBegin
-- The few entries that ageing reads, as reports.ledger spells them. Without statistics, nearly all would seem to have a lot.
CREATE INDEX entries_for_ageing ON entries (sku) WHERE nullif(lot, '') IS NOT NULL OR cause = 'adjusted';
CREATE STATISTICS entries_with_a_lot ON (nullif(lot, '')) FROM entries;

-- Band 0 is before today, 1 is up to 30 days from it, and so on.
CREATE FUNCTION band_of(days integer) RETURNS integer IMMUTABLE PARALLEL SAFE
RETURN width_bucket(days, '{0,31,61,91,181,366}'::integer[]);

CREATE FUNCTION age_band(arrival timestamptz, moment timestamptz, zone text) RETURNS integer IMMUTABLE PARALLEL SAFE
RETURN band_of((moment AT TIME ZONE zone)::date - (arrival AT TIME ZONE zone)::date);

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
    WITH adjustments AS (
        -- Only the ledger tells an adjustment from a count. A day's are added up, so that a slip which was put right is no arrival.
        SELECT to_warehouse_id AS warehouse_id, sku, min(occurred_at) AS occurred_at,
               sum(CASE WHEN from_bucket = 'outside' THEN quantity ELSE -quantity END)::bigint AS gained
        FROM reports.ledger
        WHERE booked_at <= moment AND cause = 'adjusted' AND 'outside' IN (from_bucket, to_bucket)
        GROUP BY sku, to_warehouse_id, (occurred_at AT TIME ZONE zone)::date
    ), changes AS (
        -- A receipt is corrected at its own time, so the two cancel within a band.
        SELECT warehouse_id, sku, occurred_at, units, uncosted, spent_minor AS value, spent_on_uncosted_minor AS partial, units AS arrived,
               CASE WHEN kind IN ('bought', 'put_away') OR kind = 'assembled' AND units > 0 THEN age_band(occurred_at, moment, zone) END AS band
        FROM reports.postings
        WHERE booked_at <= moment AND state <> 'in_transit'
        UNION ALL
        SELECT warehouse_id, sku, occurred_at, 0::bigint, 0::bigint, 0::bigint, 0::bigint, gained, age_band(occurred_at, moment, zone)
        FROM adjustments
        WHERE gained > 0
    ), pools AS (
        SELECT warehouse_id, sku, ROW(sum(units), sum(uncosted), sum(value), sum(partial))::goods AS pool,
               age_band(min(occurred_at), moment, zone) AS oldest_band,
               ARRAY[sum(arrived) FILTER (WHERE band <= 1), sum(arrived) FILTER (WHERE band <= 2), sum(arrived) FILTER (WHERE band <= 3),
                     sum(arrived) FILTER (WHERE band <= 4), sum(arrived) FILTER (WHERE band <= 5)]::bigint[] AS arrived_within
        FROM changes
        GROUP BY warehouse_id, sku
    ), bands AS (
        -- How many of the units on hand are newer than each band, and how many are no older.
        SELECT warehouse_id, sku, band, pool, band = oldest_band AS is_oldest,
               least(greatest(arrived_within[band - 1], 0), greatest((pool).units, 0)) AS newer,
               least(greatest(arrived_within[band], 0), greatest((pool).units, 0)) AS no_older
        FROM pools
        JOIN generate_series(1, 6) AS band ON band <= oldest_band
    )
    SELECT warehouse_id, sku, band,
           difference(
               CASE WHEN is_oldest OR no_older > 0 AND no_older = (pool).units THEN pool ELSE newest_part_of(pool, no_older) END,
               CASE WHEN newer > 0 THEN newest_part_of(pool, newer) END
           )
    FROM bands
    WHERE CASE WHEN is_oldest THEN newer <> (pool).units OR newer = 0 AND (pool).value <> 0 ELSE newer <> no_older END;
END;

CREATE TYPE expiry_figures_row AS (
    warehouse_id text COLLATE "C", sku text COLLATE "C",
    lot text COLLATE "C", expiry_date date, days_to_expiry integer, stock bigint[]
);

CREATE FUNCTION expiry_figures(moment timestamptz, zone text) RETURNS SETOF expiry_figures_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    WITH moves AS (
        SELECT sku, lot, direction * quantity AS units,
               CASE direction WHEN 1 THEN to_warehouse_id ELSE from_warehouse_id END AS warehouse_id,
               CASE direction WHEN 1 THEN to_bucket ELSE from_bucket END AS bucket
        FROM reports.ledger, (VALUES (-1), (1)) AS ends (direction)
        WHERE booked_at <= moment AND lot IS NOT NULL
    ), held AS (
        SELECT warehouse_id, sku, lot, sum(units) AS units
        FROM moves
        WHERE bucket IN ('free', 'reserved', 'blocked', 'set_aside', 'damaged')
        GROUP BY warehouse_id, sku, lot
        HAVING sum(units) <> 0
    ), pools AS (
        SELECT warehouse_id, sku, ROW(sum(units), sum(uncosted), sum(spent_minor), sum(spent_on_uncosted_minor))::goods AS pool
        FROM reports.postings
        WHERE booked_at <= moment AND state <> 'in_transit' AND sku IN (SELECT sku FROM reports.ledger WHERE lot IS NOT NULL)
        GROUP BY sku, warehouse_id
    ), parts AS (
        SELECT warehouse_id, sku, lot, expiry_date,
               even_part_of(pool, (sum(units) OVER (PARTITION BY warehouse_id, sku ORDER BY expiry_date, lot))::bigint) AS part
        FROM held
        JOIN pools USING (warehouse_id, sku)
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

CREATE TYPE ageing_row AS (
    warehouse_id text COLLATE "C", sku text COLLATE "C",
    name text, currency text, view text, band text,
    lot text COLLATE "C", expiry_date date, days_to_expiry integer, units bigint, uncosted bigint, value numeric
);

CREATE FUNCTION reports.ageing_at(moment timestamptz) RETURNS SETOF ageing_row STABLE PARALLEL SAFE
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
