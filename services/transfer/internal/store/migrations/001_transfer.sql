-- +goose Up
-- A transfer's lock is an advisory one on its id, since its first step has no row to lock.

CREATE TABLE transfers (
    id          text COLLATE "C" PRIMARY KEY,
    head        jsonb NOT NULL,
    lines       json NOT NULL,
    state       text NOT NULL GENERATED ALWAYS AS (head ->> 'state') STORED,
    origin      text COLLATE "C" NOT NULL GENERATED ALWAYS AS (head ->> 'origin') STORED,
    destination text COLLATE "C" NOT NULL GENERATED ALWAYS AS (head ->> 'destination') STORED,
    open        boolean NOT NULL GENERATED ALWAYS AS (head ? 'open') STORED,
    stuck       boolean NOT NULL GENERATED ALWAYS AS (head ? 'stuck') STORED
);
CREATE INDEX transfers_open ON transfers (id) WHERE open;

-- The units that each transfer holds, for reports. Inventory's ledger is the record.
CREATE TABLE holdings (
    transfer_id text COLLATE "C" NOT NULL REFERENCES transfers,
    sku         text COLLATE "C" NOT NULL,
    pool        text COLLATE "C" NOT NULL,
    quantity    bigint NOT NULL CHECK (quantity > 0),
    unit_value  bigint NOT NULL,
    currency    text COLLATE "C" NOT NULL, -- empty if no value was declared
    PRIMARY KEY (transfer_id, sku, pool)
);
CREATE INDEX holdings_by_sku ON holdings (sku);

-- The packing list and the scans.
CREATE TABLE cartons (
    transfer_id text COLLATE "C" NOT NULL,
    carton_id   text COLLATE "C" NOT NULL,
    sku         text COLLATE "C" NOT NULL,
    packed      bigint NOT NULL DEFAULT 0,
    scanned     bigint NOT NULL DEFAULT 0,
    damaged     bigint NOT NULL DEFAULT 0 CHECK (damaged BETWEEN 0 AND scanned),
    PRIMARY KEY (transfer_id, carton_id, sku)
);

-- One try at a step. Workflows pass only its id, so their histories do not grow with the goods.
-- It has a request when received, a plan too once begun, and only an outcome at the end.
CREATE TABLE attempts (
    id          text COLLATE "C" PRIMARY KEY,
    transfer_id text COLLATE "C" NOT NULL,
    request_id  text NOT NULL,
    step        text NOT NULL,
    request     json,
    plan        json,
    outcome     json,
    create_time timestamptz NOT NULL DEFAULT now(),
    CHECK ((request IS NULL) = (outcome IS NOT NULL))
);
CREATE UNIQUE INDEX one_step_at_a_time ON attempts (transfer_id) WHERE plan IS NOT NULL;
CREATE INDEX attempts_to_prune ON attempts (create_time);

CREATE TABLE timeline (
    transfer_id text COLLATE "C" NOT NULL,
    id          bigint GENERATED ALWAYS AS IDENTITY,
    entry       jsonb NOT NULL,
    PRIMARY KEY (transfer_id, id)
);
CREATE UNIQUE INDEX timeline_refusals ON timeline (transfer_id, (entry ->> 'request_id'), md5(entry -> 'refusal' ->> 'message'))
WHERE entry ? 'refusal';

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
