-- +goose Up
-- What the entries add up to for replenishment. replenishment.Shelf has the meaning of each column.
CREATE TABLE shelves (
    sku          text COLLATE "C" NOT NULL,
    warehouse_id text COLLATE "C" NOT NULL,
    free         bigint NOT NULL,
    allotted     bigint NOT NULL,
    withheld     bigint NOT NULL,
    arrived      bigint NOT NULL,
    packed       bigint NOT NULL,
    last_packed  integer NOT NULL,
    coming       json,
    drafts       json,
    history      bytea NOT NULL,
    PRIMARY KEY (sku, warehouse_id)
) WITH (fillfactor = 70);
CREATE INDEX shelves_packed ON shelves (sku) WHERE packed > 0;
CREATE INDEX entries_by_id ON entries (id);

-- What orders have reserved and not shipped, and the day of each, counted from 1970.
CREATE TABLE holds (
    sku          text COLLATE "C" NOT NULL,
    warehouse_id text COLLATE "C" NOT NULL,
    channel_id   text COLLATE "C" NOT NULL,
    order_id     text COLLATE "C" NOT NULL,
    units        bigint NOT NULL,
    day          integer NOT NULL,
    PRIMARY KEY (sku, order_id, channel_id, warehouse_id)
);

-- The replenishment report by its default settings, for its view. The columns are the fields of ReplenishmentRow, as its JSON has them.
CREATE TABLE advice (
    sku                 text COLLATE "C" NOT NULL,
    warehouse_id        text COLLATE "C" NOT NULL,
    -- Of the whole row, so that one which has not changed is not written again.
    digest              bigint NOT NULL,
    name                text NOT NULL,
    action              text NOT NULL,
    quantity            bigint NOT NULL,
    order_by            text NOT NULL,
    late                boolean NOT NULL,
    origin_warehouse_id text COLLATE "C" NOT NULL,
    supplier            text COLLATE "C" NOT NULL,
    arrival_date        text NOT NULL,
    last_price          jsonb,
    sold                bigint NOT NULL,
    days_in_stock       integer NOT NULL,
    sales_from          text NOT NULL,
    sales_until         text NOT NULL,
    daily_rate          double precision,
    few_days            boolean NOT NULL,
    onward_rate         double precision NOT NULL,
    available           bigint NOT NULL,
    allotted            bigint NOT NULL,
    owed                bigint NOT NULL,
    incoming            bigint NOT NULL,
    deliveries          jsonb NOT NULL,
    days_of_cover       integer,
    runs_out            text NOT NULL,
    gap_until           text NOT NULL,
    lead_time_days      integer NOT NULL,
    lead_time_basis     text NOT NULL,
    lead_time_samples   integer NOT NULL,
    horizon_days        integer NOT NULL,
    own_need            bigint NOT NULL,
    onward_need         bigint NOT NULL,
    sending             bigint NOT NULL,
    position            bigint NOT NULL,
    wanted              bigint NOT NULL,
    working             text NOT NULL,
    PRIMARY KEY (sku, warehouse_id)
);

-- It is empty from a rebuild until its first refresh, and says so in place of giving no rows.
CREATE VIEW reports.replenishment AS
SELECT warehouse_id, sku, name, lower(replace(action, 'REPLENISHMENT_ACTION_', '')) AS action, quantity, nullif(order_by, '')::date AS order_by, late,
       nullif(origin_warehouse_id, '') AS origin_warehouse_id, nullif(supplier, '') AS supplier, nullif(arrival_date, '')::date AS arrival_date,
       trim_scale((last_price #>> '{unit_cost,amount}')::numeric * minor_unit(last_price #>> '{unit_cost,currency}')
           / greatest(1, (last_price ->> 'priced_per')::bigint)) AS unit_cost,
       last_price #>> '{unit_cost,currency}' AS currency,
       sold, days_in_stock, nullif(sales_from, '')::date AS sales_from, nullif(sales_until, '')::date AS sales_until, daily_rate, few_days, onward_rate,
       available, allotted, owed, incoming, deliveries,
       days_of_cover, nullif(runs_out, '')::date AS runs_out, nullif(gap_until, '')::date AS gap_until,
       lead_time_days, nullif(lower(replace(lead_time_basis, 'LEAD_TIME_BASIS_', '')), 'unspecified') AS lead_time_basis, lead_time_samples,
       horizon_days, own_need, onward_need, sending, position, wanted, working,
       (SELECT read_through FROM cursors WHERE source = 'advice') AS read_through
FROM advice
WHERE must_be_whole((SELECT rebuilding FROM progress))
  AND must(EXISTS (SELECT FROM cursors WHERE source = 'advice' AND read_through IS NOT NULL), 'the replenishment view is being filled: ask again in a minute');
