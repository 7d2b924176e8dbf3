-- +goose Up
-- +goose StatementBegin
CREATE TYPE movement_figures_row AS (
    warehouse_id text COLLATE "C", sku text COLLATE "C",
    opening bigint[], bought bigint[], charges bigint[], transferred bigint[], assembled bigint[],
    sold bigint[], returned bigint[], adjusted bigint[], lost bigint[], closing bigint[], from_closed_months bigint[]
);

-- A movement that the period lacks is NULL.
CREATE FUNCTION movement_figures(from_time timestamptz, until_time timestamptz) RETURNS SETOF movement_figures_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    WITH sums AS (
        SELECT warehouse_id, sku, 'opening'::text AS movement, sum(units)::bigint AS units, sum(uncosted)::bigint AS uncosted, sum(spent_minor)::bigint AS value,
               NULL::numeric AS late_units, NULL::numeric AS late_uncosted, NULL::numeric AS late_value
        FROM reports.postings
        WHERE booked_at < from_time
        GROUP BY sku, warehouse_id
        UNION ALL
        SELECT warehouse_id, sku, kind, sum(units)::bigint, sum(uncosted)::bigint, sum(spent_minor)::bigint,
               sum(units) FILTER (WHERE booked_at > occurred_at),
               sum(uncosted) FILTER (WHERE booked_at > occurred_at),
               sum(spent_minor) FILTER (WHERE booked_at > occurred_at)
        FROM reports.postings
        WHERE booked_at >= from_time AND booked_at < until_time
        GROUP BY sku, warehouse_id, kind
    )
    SELECT warehouse_id, sku,
           -- Each max picks the one row that there is.
           max(figure(units, uncosted, value)) FILTER (WHERE movement = 'opening'),
           max(figure(units, uncosted, value)) FILTER (WHERE movement = 'bought'),
           max(figure(units, uncosted, value)) FILTER (WHERE movement = 'charged'),
           max(figure(units, uncosted, value)) FILTER (WHERE movement = 'transferred'),
           max(figure(units, uncosted, value)) FILTER (WHERE movement = 'assembled'),
           max(figure(units, uncosted, value)) FILTER (WHERE movement = 'sold'),
           max(figure(units, uncosted, value)) FILTER (WHERE movement = 'returned'),
           max(figure(units, uncosted, value)) FILTER (WHERE movement = 'adjusted'),
           max(figure(units, uncosted, value)) FILTER (WHERE movement = 'lost'),
           figure(sum(units)::bigint, sum(uncosted)::bigint, sum(value)::bigint),
           nullif(figure(sum(late_units)::bigint, sum(late_uncosted)::bigint, sum(late_value)::bigint), '{}')
    FROM sums
    WHERE (units, uncosted, value) <> (0, 0, 0) OR late_units IS NOT NULL
    GROUP BY warehouse_id, sku;
END;

CREATE TYPE movements_row AS (
    warehouse_id text COLLATE "C", sku text COLLATE "C",
    name text, currency text,
    opening bigint, opening_uncosted bigint, opening_value numeric,
    bought bigint, bought_uncosted bigint, bought_value numeric,
    charges_value numeric,
    transferred bigint, transferred_uncosted bigint, transferred_value numeric,
    assembled bigint, assembled_uncosted bigint, assembled_value numeric,
    sold bigint, sold_uncosted bigint, sold_value numeric,
    returned bigint, returned_uncosted bigint, returned_value numeric,
    adjusted bigint, adjusted_uncosted bigint, adjusted_value numeric,
    lost bigint, lost_uncosted bigint, lost_value numeric,
    closing bigint, closing_uncosted bigint, closing_value numeric,
    from_closed_months bigint, from_closed_months_uncosted bigint, from_closed_months_value numeric
);

CREATE FUNCTION reports.movements_between(from_time timestamptz, until_time timestamptz) RETURNS SETOF movements_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    WITH figures AS (
        SELECT warehouse_id, sku, closing,
               coalesce(opening, '{0,0,0}') AS opening,
               coalesce(bought, '{0,0,0}') AS bought,
               coalesce(charges, '{0,0,0}') AS charges,
               coalesce(transferred, '{0,0,0}') AS transferred,
               coalesce(assembled, '{0,0,0}') AS assembled,
               coalesce(sold, '{0,0,0}') AS sold,
               coalesce(returned, '{0,0,0}') AS returned,
               coalesce(adjusted, '{0,0,0}') AS adjusted,
               coalesce(lost, '{0,0,0}') AS lost,
               coalesce(from_closed_months, '{0,0,0}') AS late
        FROM movement_figures(from_time, until_time)
    )
    SELECT warehouse_id, sku, name, currency,
           opening[1], opening[2], opening[3] * minor_unit,
           bought[1], bought[2], bought[3] * minor_unit,
           charges[3] * minor_unit,
           transferred[1], transferred[2], transferred[3] * minor_unit,
           assembled[1], assembled[2], assembled[3] * minor_unit,
           sold[1], sold[2], sold[3] * minor_unit,
           returned[1], returned[2], returned[3] * minor_unit,
           adjusted[1], adjusted[2], adjusted[3] * minor_unit,
           lost[1], lost[2], lost[3] * minor_unit,
           closing[1], closing[2], closing[3] * minor_unit,
           late[1], late[2], late[3] * minor_unit
    FROM figures
    LEFT JOIN reports.products USING (sku)
    CROSS JOIN reports.progress
    WHERE must_be_whole((SELECT rebuilding FROM reports.progress)) AND must_be_period(from_time, until_time);
END;

CREATE VIEW reports.movements AS
WITH months AS MATERIALIZED ( -- or each posting would work out its month's bounds anew
    SELECT month::date, day_start(month::date, time_zone) AS from_time, day_start((month + interval '1 month')::date, time_zone) AS until_time
    FROM reports.progress, generate_series(
        date_trunc('month', (SELECT min(booked_at) FROM entries) AT TIME ZONE time_zone),
        greatest(now(), read_through) AT TIME ZONE time_zone,
        interval '1 month'
    ) AS month
)
SELECT month, movements.*
FROM months, reports.movements_between(from_time, until_time) AS movements
WHERE must_be_whole((SELECT rebuilding FROM progress));
-- +goose StatementEnd
