-- +goose Up
-- +goose StatementBegin
CREATE TYPE sales_figures_row AS (
    day date, channel_id text COLLATE "C", sku text COLLATE "C",
    adjustment boolean, sold bigint[], returned bigint[]
);

-- The warehouse '' is all of them.
CREATE FUNCTION sales_figures(from_time timestamptz, until_time timestamptz, zone text, warehouse text) RETURNS SETOF sales_figures_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    WITH sums AS (
        SELECT (booked_at AT TIME ZONE zone)::date AS day, channel_id, sku, booked_at > occurred_at AS adjustment,
               figure(coalesce(-sum(units) FILTER (WHERE kind = 'sold'), 0)::bigint,
                      coalesce(-sum(uncosted) FILTER (WHERE kind = 'sold'), 0)::bigint,
                      coalesce(-sum(spent_minor) FILTER (WHERE kind = 'sold'), 0)::bigint) AS sold,
               figure(coalesce(sum(units) FILTER (WHERE kind = 'returned'), 0)::bigint,
                      coalesce(sum(uncosted) FILTER (WHERE kind = 'returned'), 0)::bigint,
                      coalesce(sum(spent_minor) FILTER (WHERE kind = 'returned'), 0)::bigint) AS returned
        FROM reports.postings
        WHERE kind IN ('sold', 'returned') AND booked_at >= from_time AND booked_at < until_time
          AND (warehouse = '' OR warehouse_id = warehouse)
        GROUP BY 1, 2, 3, 4
    )
    SELECT * FROM sums WHERE sold <> '{0,0,0}' OR returned <> '{0,0,0}';
END;

CREATE TYPE reports.sales_row AS (
    day date, channel_id text COLLATE "C", sku text COLLATE "C",
    name text, currency text,
    sold bigint, sold_uncosted bigint, sold_value numeric,
    returned bigint, returned_uncosted bigint, returned_value numeric,
    adjustment boolean
);

CREATE FUNCTION reports.sales_between(from_time timestamptz, until_time timestamptz) RETURNS SETOF reports.sales_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT day, channel_id, sku, name, currency,
           sold[1], sold[2], sold[3] * minor_unit,
           returned[1], returned[2], returned[3] * minor_unit,
           adjustment
    FROM reports.progress
    CROSS JOIN sales_figures(from_time, until_time, time_zone, '')
    LEFT JOIN reports.products USING (sku)
    WHERE must_be_whole((SELECT rebuilding FROM reports.progress)) AND must_be_period(from_time, until_time);
END;

CREATE VIEW reports.sales AS
SELECT * FROM reports.sales_between('-infinity', 'infinity');
-- +goose StatementEnd
