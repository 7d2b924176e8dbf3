-- +goose Up
-- An order's lock is an advisory one on its id, since its first step has no row to lock.

CREATE TABLE purchase_orders (
    id           text COLLATE "C" PRIMARY KEY,
    body         json NOT NULL,
    -- The rest repeats parts of the body, for lists.
    warehouse_id text COLLATE "C" NOT NULL,
    supplier     text COLLATE "C" NOT NULL,
    state        text NOT NULL,
    eta          timestamptz NOT NULL,
    stuck        boolean NOT NULL CHECK (state = 'open' OR NOT stuck),
    skus         text[] NOT NULL
);
CREATE INDEX purchase_orders_by_warehouse ON purchase_orders (warehouse_id, id);
CREATE INDEX purchase_orders_by_supplier ON purchase_orders (supplier, id);
CREATE INDEX purchase_orders_by_state ON purchase_orders (state, id);
CREATE INDEX purchase_orders_by_sku ON purchase_orders USING gin (skus) WITH (fastupdate = off);
CREATE INDEX purchase_orders_due ON purchase_orders (eta) WHERE state = 'open' AND NOT stuck;

-- Every step that an order has taken, and so each receipt with its lots and costs.
CREATE TABLE purchase_timeline (
    purchase_order_id text COLLATE "C" NOT NULL REFERENCES purchase_orders,
    id                bigint GENERATED ALWAYS AS IDENTITY,
    entry             jsonb NOT NULL,
    PRIMARY KEY (purchase_order_id, id)
);

-- One try at a step that moves stock. It has a plan until it ends, and then a refusal unless it took effect.
-- It is not in attempts, where a replica would take it for a transfer's and start a workflow.
CREATE TABLE purchase_attempts (
    id                text COLLATE "C" PRIMARY KEY,
    purchase_order_id text COLLATE "C" NOT NULL,
    step              text NOT NULL,
    plan              json,
    refusal           json,
    create_time       timestamptz NOT NULL DEFAULT now(),
    CHECK (plan IS NULL OR refusal IS NULL)
);
CREATE UNIQUE INDEX one_purchase_step_at_a_time ON purchase_attempts (purchase_order_id) WHERE plan IS NOT NULL;
CREATE INDEX purchase_attempts_to_prune ON purchase_attempts (create_time);
