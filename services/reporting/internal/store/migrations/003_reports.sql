-- +goose Up
-- +goose StatementBegin
-- The schema reports is a contract with BI tools: its views and functions only ever gain columns, at the end.
--
-- Each report is worked out once, by a function or view in the service's own schema, in the minor unit.
-- The API call reads that, and so does the report's view, which only turns the values into decimals.
--
-- PostgreSQL runs a view as its owner, but a function as its caller. One that ran as its owner could not be
-- merged into the query, so a filter on one SKU would still add up every SKU. Hence the functions read only
-- the views in this file, which their caller may read too. They return named types, since only those can say
-- COLLATE "C", without which a filter would find no index.
CREATE SCHEMA IF NOT EXISTS reports; -- it outlasts DROP SCHEMA reporting CASCADE, with its grants

CREATE FUNCTION must(holds boolean, problem text) RETURNS boolean
LANGUAGE plpgsql STABLE PARALLEL SAFE AS $$
BEGIN
    IF holds THEN
        RETURN true;
    END IF;
    RAISE EXCEPTION '%', problem;
END
$$;

-- A snapshot from before a rebuild finds no progress at all, which is NULL here.
CREATE FUNCTION must_be_whole(rebuilding boolean) RETURNS boolean STABLE PARALLEL SAFE
RETURN must(NOT rebuilding, 'the reports are being rebuilt: ask again when reports.progress no longer says rebuilding');

CREATE FUNCTION must_be_period(from_time timestamptz, until_time timestamptz) RETURNS boolean STABLE PARALLEL SAFE
RETURN must(from_time <= until_time, 'a period needs a start and an end, and cannot end before it starts');

-- As money.Digits, which a test compares it with.
CREATE FUNCTION minor_unit(currency text) RETURNS numeric IMMUTABLE PARALLEL SAFE
RETURN CASE
    WHEN currency = ANY ('{BIF,CLP,DJF,GNF,ISK,JPY,KMF,KRW,PYG,RWF,UGX,VND,VUV,XAF,XOF,XPF}') THEN 1
    WHEN currency = ANY ('{BHD,IQD,JOD,KWD,LYD,OMR,TND}') THEN 0.001
    ELSE 0.01
END;

-- Units whose cost is not known are never said to be worth 0.
CREATE FUNCTION known_value(uncosted bigint, value bigint) RETURNS bigint IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN value <> 0 OR uncosted = 0 THEN value END;

-- Units, how many of them are uncosted and, if it is known, their value.
CREATE FUNCTION figure(units bigint, uncosted bigint, value bigint) RETURNS bigint[] IMMUTABLE PARALLEL SAFE
RETURN array_remove(ARRAY[units, uncosted, known_value(uncosted, value)], NULL);

-- A day's first moment. Where the clocks go back over midnight, AT TIME ZONE alone would give the second of the two.
CREATE FUNCTION day_start(day date, zone text) RETURNS timestamptz IMMUTABLE PARALLEL SAFE
RETURN to_timestamp(least(
    extract(epoch FROM day::timestamp AT TIME ZONE zone),
    extract(epoch FROM (day - interval '1 second') AT TIME ZONE zone) + 1
));

CREATE VIEW reports.progress AS
SELECT CASE WHEN NOT rebuilding THEN read_through END AS read_through,
       rebuilding, closed_until, time_zone, currency, minor_unit(currency) AS minor_unit
FROM progress
LIMIT 1; -- which the planner cannot know otherwise

CREATE FUNCTION reports.start_of(day date) RETURNS timestamptz STABLE PARALLEL SAFE
RETURN (SELECT day_start(day, time_zone) FROM reports.progress);

CREATE VIEW reports.products AS
SELECT sku, name FROM products
WHERE must_be_whole((SELECT rebuilding FROM progress));

CREATE VIEW reports.lots AS
SELECT sku, lot, expiry_date FROM lots
WHERE must_be_whole((SELECT rebuilding FROM progress));

CREATE VIEW reports.ledger AS
SELECT id, (booked_at AT TIME ZONE (SELECT time_zone FROM progress))::date AS day, booked_at, occurred_at, record_time,
       sku, quantity, from_warehouse_id, from_bucket, to_warehouse_id, to_bucket, cause,
       nullif(channel_id, '') AS channel_id, nullif(order_id, '') AS order_id, nullif(allotment_id, '') AS allotment_id,
       nullif(transfer_id, '') AS transfer_id, nullif(purchase_order_id, '') AS purchase_order_id, nullif(kit_sku, '') AS kit_sku,
       nullif(lot, '') AS lot, lot_assumed, ahead_of_receipt,
       nullif(caller, '') AS caller, nullif(request_id, '') AS request_id, nullif(reason, '') AS reason
FROM entries
WHERE must_be_whole((SELECT rebuilding FROM progress));

CREATE INDEX entries_by_sku ON entries (sku);

CREATE VIEW reports.postings AS
SELECT (booked_at AT TIME ZONE (SELECT time_zone FROM progress))::date AS day, booked_at, occurred_at, warehouse_id, sku, state, kind,
       nullif(channel_id, '') AS channel_id, nullif(order_id, '') AS order_id,
       CASE WHEN document_kind = 'transfer' THEN document_id END AS transfer_id,
       CASE WHEN document_kind = 'purchase' THEN document_id END AS purchase_order_id,
       units, uncosted, known_value(uncosted, value) * (SELECT minor_unit FROM reports.progress) AS value,
       (SELECT currency FROM progress) AS currency,
       value AS spent_minor, partial AS spent_on_uncosted_minor
FROM postings
WHERE must_be_whole((SELECT rebuilding FROM progress));

-- The service's own user may run this, since it creates no role. What later migrations add is covered too.
CREATE PROCEDURE grant_reports(reader name)
LANGUAGE plpgsql AS $$
DECLARE
    service name := (SELECT pg_catalog.pg_get_userbyid(nspowner) FROM pg_catalog.pg_namespace WHERE nspname = 'reports');
BEGIN
    EXECUTE format('GRANT USAGE ON SCHEMA reports TO %I', reader);
    EXECUTE format('GRANT SELECT ON ALL TABLES IN SCHEMA reports TO %I', reader);
    EXECUTE format('ALTER DEFAULT PRIVILEGES FOR ROLE %I IN SCHEMA reports GRANT SELECT ON TABLES TO %I', service, reader);
END
$$;
-- +goose StatementEnd
