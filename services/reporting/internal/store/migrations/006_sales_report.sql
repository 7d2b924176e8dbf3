-- +goose Up
-- +goose StatementBegin
CREATE TYPE sales_figures_row AS (
    day date, channel_id text COLLATE "C", sku text COLLATE "C",
    adjustment boolean, sold bigint[], returned bigint[]
);

-- The warehouse '' is all of them. A figure that a day lacks is NULL.
CREATE FUNCTION sales_figures(from_time timestamptz, until_time timestamptz, zone text, warehouse text) RETURNS SETOF sales_figures_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    WITH sums AS (
        SELECT (booked_at AT TIME ZONE zone)::date AS day, channel_id, sku, booked_at > occurred_at AS adjustment,
               sum(-units) FILTER (WHERE kind = 'sold')::bigint AS sold,
               sum(-uncosted) FILTER (WHERE kind = 'sold')::bigint AS sold_uncosted,
               sum(-spent_minor) FILTER (WHERE kind = 'sold')::bigint AS sold_value,
               sum(units) FILTER (WHERE kind = 'returned')::bigint AS returned,
               sum(uncosted) FILTER (WHERE kind = 'returned')::bigint AS returned_uncosted,
               sum(spent_minor) FILTER (WHERE kind = 'returned')::bigint AS returned_value
        FROM reports.postings
        WHERE kind IN ('sold', 'returned') AND booked_at >= from_time AND booked_at < until_time
          AND (warehouse = '' OR warehouse_id = warehouse)
        GROUP BY 1, 2, 3, 4
    )
    SELECT day, channel_id, sku, adjustment,
           CASE WHEN sold IS NOT NULL THEN figure(sold, sold_uncosted, sold_value) END,
           CASE WHEN returned IS NOT NULL THEN figure(returned, returned_uncosted, returned_value) END
    FROM sums
    WHERE (sold, sold_uncosted, sold_value, returned, returned_uncosted, returned_value) <> (0, 0, 0, 0, 0, 0);
END;

CREATE TYPE sales_row AS (
    day date, channel_id text COLLATE "C", sku text COLLATE "C",
    name text, currency text,
    sold bigint, sold_uncosted bigint, sold_value numeric,
    returned bigint, returned_uncosted bigint, returned_value numeric,
    adjustment boolean
);

CREATE FUNCTION reports.sales_between(from_time timestamptz, until_time timestamptz) RETURNS SETOF sales_row STABLE PARALLEL SAFE
BEGIN ATOMIC
    WITH figures AS (
        SELECT day, channel_id, sku, adjustment, coalesce(sold, '{0,0,0}') AS sold, coalesce(returned, '{0,0,0}') AS returned
        FROM reports.progress, sales_figures(from_time, until_time, time_zone, '')
    )
    SELECT day, channel_id, sku, name, currency,
           sold[1], sold[2], sold[3] * minor_unit,
           returned[1], returned[2], returned[3] * minor_unit,
           adjustment
    FROM figures
    LEFT JOIN reports.products USING (sku)
    CROSS JOIN reports.progress
    WHERE must_be_whole((SELECT rebuilding FROM reports.progress)) AND must_be_period(from_time, until_time);
END;

CREATE VIEW reports.sales AS
SELECT * FROM reports.sales_between('-infinity', 'infinity');
-- +goose StatementEnd
