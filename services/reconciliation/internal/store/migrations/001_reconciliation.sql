-- +goose Up
-- Locks go: the feed cursor, the round of choices, orders, tickets, the policy, sources, the event feed.

CREATE TABLE policy (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    policy   json NOT NULL DEFAULT '{}'
);
INSERT INTO policy DEFAULT VALUES;

CREATE TABLE sources (
    id           text COLLATE "C" PRIMARY KEY,
    channel_id   text NOT NULL DEFAULT '',
    currency     text NOT NULL DEFAULT '',
    silent_after interval NOT NULL DEFAULT '1 hour',
    retired      boolean NOT NULL DEFAULT false,
    heard_time   timestamptz
);

-- A source that is not a Kafka topic has the one partition 0.
CREATE TABLE partitions (
    source_id text COLLATE "C" NOT NULL,
    partition integer NOT NULL,
    declared  timestamptz,
    followed  timestamptz,
    PRIMARY KEY (source_id, partition)
);

CREATE VIEW watermarks AS
SELECT source_id, min(coalesce(declared, followed, 'epoch')) AS watermark FROM partitions GROUP BY source_id;

-- What each source has been seen to send, and so owes.
CREATE TABLE streams (
    channel_id text COLLATE "C" NOT NULL,
    stream     text NOT NULL,
    source_id  text COLLATE "C" NOT NULL,
    since      timestamptz NOT NULL,
    PRIMARY KEY (channel_id, stream, source_id)
);

-- The channels that have had an event. Only their reservations are taken from inventory's feed.
CREATE TABLE channels (
    id         text COLLATE "C" PRIMARY KEY,
    watch_time timestamptz NOT NULL DEFAULT now()
);

-- Where inventory's feed has been read to. It has its row once a channel is watched.
CREATE TABLE cursor (
    only_row  boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    sequence  bigint NOT NULL,
    watermark timestamptz NOT NULL DEFAULT 'epoch'
);

CREATE TABLE prices (
    channel_id  text COLLATE "C" NOT NULL,
    sku         text COLLATE "C" NOT NULL,
    listing_sku text COLLATE "C" NOT NULL,
    start_time  timestamptz NOT NULL,
    amount      bigint NOT NULL,
    currency    text NOT NULL, -- empty for no price
    PRIMARY KEY (channel_id, sku, listing_sku, start_time)
);

CREATE TABLE orders (
    channel_id   text COLLATE "C" NOT NULL,
    order_id     text COLLATE "C" NOT NULL,
    joined       json NOT NULL DEFAULT '{}',
    refunded     bigint NOT NULL DEFAULT 0,
    -- The watermarks after which it must be judged again.
    due_orders   timestamptz,
    due_payments timestamptz,
    due_stock    timestamptz,
    update_time  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (channel_id, order_id)
);
CREATE INDEX orders_due_orders ON orders (channel_id, due_orders) WHERE due_orders IS NOT NULL;
CREATE INDEX orders_due_payments ON orders (channel_id, due_payments) WHERE due_payments IS NOT NULL;
CREATE INDEX orders_due_stock ON orders (channel_id, due_stock) WHERE due_stock IS NOT NULL;
CREATE INDEX orders_to_prune ON orders USING brin (update_time);

CREATE TABLE dead_letters (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    source_id text COLLATE "C" NOT NULL,
    cause     text NOT NULL,
    payload   text NOT NULL,
    time      timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX dead_letters_once ON dead_letters (source_id, md5(payload));

CREATE TABLE findings (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    finding     jsonb NOT NULL,
    kind        text NOT NULL GENERATED ALWAYS AS (finding ->> 'kind') STORED,
    subject     text COLLATE "C" NOT NULL GENERATED ALWAYS AS (finding ->> 'subject') STORED,
    state       text NOT NULL DEFAULT 'open',
    dismissal   text NOT NULL DEFAULT '',
    -- Its cause lasts, though a person may have dismissed it.
    lasting     boolean NOT NULL DEFAULT true,
    notified    boolean NOT NULL DEFAULT false,
    create_time timestamptz NOT NULL DEFAULT clock_timestamp(),
    update_time timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE UNIQUE INDEX findings_once ON findings (kind, subject) WHERE lasting;
CREATE INDEX findings_by_order ON findings ((finding ->> 'order'));
CREATE INDEX findings_to_prune ON findings (update_time) WHERE NOT lasting;
CREATE INDEX findings_to_notify ON findings (id) WHERE NOT notified;

-- A compensation is kept in its ticket, and the sagas are driven from here.
CREATE TABLE tickets (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    ticket      jsonb NOT NULL,
    kind        text NOT NULL GENERATED ALWAYS AS (ticket ->> 'kind') STORED,
    subject     text COLLATE "C" NOT NULL GENERATED ALWAYS AS (ticket ->> 'subject') STORED,
    state       text NOT NULL GENERATED ALWAYS AS (ticket ->> 'state') STORED,
    live        boolean NOT NULL,
    -- When its next step may run, unless that needs a person; and whether the step waits its turn.
    ready_time  timestamptz,
    queued      boolean NOT NULL,
    -- The number of its latest workflow, and when that was last started, until it ends.
    run         integer NOT NULL DEFAULT 0,
    start_time  timestamptz,
    notified    boolean NOT NULL DEFAULT false,
    create_time timestamptz NOT NULL DEFAULT clock_timestamp(),
    update_time timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE UNIQUE INDEX one_live_compensation ON tickets (subject) WHERE live;
CREATE INDEX tickets_by_subject ON tickets (subject);
CREATE INDEX tickets_ready ON tickets (queued, ready_time, id) WHERE ready_time IS NOT NULL AND start_time IS NULL;
CREATE INDEX tickets_running ON tickets (start_time) WHERE start_time IS NOT NULL;
CREATE INDEX tickets_for_people ON tickets (state) WHERE state IN ('needs_approval', 'needs_action', 'needs_review');
CREATE INDEX tickets_to_notify ON tickets (id) WHERE NOT notified;

-- How many times orders have been chosen to cover a shortfall.
CREATE TABLE choices (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    round    bigint NOT NULL DEFAULT 0
);
INSERT INTO choices DEFAULT VALUES;

-- The key is why an order gets one refund and one coupon, whichever detectors fire.
CREATE TABLE payouts (
    channel_id text COLLATE "C" NOT NULL,
    order_id   text COLLATE "C" NOT NULL,
    coupon     boolean NOT NULL,
    amount     bigint NOT NULL CHECK (amount > 0),
    currency   text NOT NULL,
    capped     boolean NOT NULL,
    time       timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (channel_id, order_id, coupon)
);
CREATE INDEX payouts_by_time ON payouts (time);

CREATE TABLE statements (
    id     text COLLATE "C" PRIMARY KEY,
    period tstzrange NOT NULL,
    EXCLUDE USING gist (period WITH &&)
);

CREATE TABLE statement_lines (
    statement_id text COLLATE "C" NOT NULL REFERENCES statements ON DELETE CASCADE,
    channel_id   text COLLATE "C" NOT NULL,
    order_id     text COLLATE "C" NOT NULL,
    coupon       boolean NOT NULL,
    amount       bigint NOT NULL,
    currency     text NOT NULL
);
CREATE INDEX statement_lines_by_statement ON statement_lines (statement_id);

CREATE TABLE minutes (
    channel_id    text COLLATE "C" NOT NULL,
    minute        timestamptz NOT NULL,
    -- These three are counted as events come, and the rest is filled in once the minute is over.
    orders        bigint NOT NULL DEFAULT 0,
    payments      bigint NOT NULL DEFAULT 0,
    paid          numeric NOT NULL DEFAULT 0,
    measured      jsonb,
    score         double precision,
    model_version bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (channel_id, minute)
);

CREATE TABLE models (
    channel_id  text COLLATE "C" NOT NULL,
    version     bigint NOT NULL,
    model       json NOT NULL,
    create_time timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (channel_id, version)
);

-- Who runs a job that one replica is enough for.
CREATE TABLE leases (
    job    text PRIMARY KEY,
    holder text NOT NULL,
    until  timestamptz NOT NULL
);

CREATE TABLE requests (
    target      text COLLATE "C" NOT NULL,
    request_id  text COLLATE "C" NOT NULL,
    hash        bytea NOT NULL,
    voided      boolean NOT NULL,
    result      bytea,
    create_time timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (target, request_id)
);
CREATE INDEX requests_to_prune ON requests (create_time) WHERE result IS NOT NULL;

CREATE TABLE feed (
    only_row        boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    pruned_sequence bigint NOT NULL DEFAULT 0,
    head_sequence   bigint NOT NULL DEFAULT 0
);
INSERT INTO feed DEFAULT VALUES;

CREATE TABLE events (
    sequence bigint PRIMARY KEY,
    time     timestamptz NOT NULL,
    payload  bytea NOT NULL
);
