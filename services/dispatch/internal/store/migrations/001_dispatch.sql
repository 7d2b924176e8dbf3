-- +goose Up
-- Keys are in the "C" collation: byte order is what the Go sorts locks by. The tables that every
-- request writes have no foreign keys; sites, riders and tasks are never deleted.

-- A site's row is the lock for its riders, its tasks and their requests.
CREATE TABLE sites (
    id   text COLLATE "C" PRIMARY KEY,
    name text NOT NULL
);

CREATE TABLE riders (
    site_id     text COLLATE "C" NOT NULL REFERENCES sites,
    id          text COLLATE "C" NOT NULL,
    name        text NOT NULL,
    on_shift    boolean NOT NULL,
    capacity    integer NOT NULL CHECK (capacity >= 0),
    open_tasks  integer NOT NULL DEFAULT 0 CHECK (open_tasks >= 0),
    last_push   bigint NOT NULL DEFAULT 0,
    assign_time timestamptz,
    PRIMARY KEY (site_id, id)
) WITH (fillfactor = 50); -- room for updates to stay on their page and out of the index

CREATE TABLE tasks (
    id                     text COLLATE "C" PRIMARY KEY,
    number                 bigint GENERATED ALWAYS AS IDENTITY,
    site_id                text COLLATE "C" NOT NULL,
    order_id               text COLLATE "C" NOT NULL,
    reservation_channel_id text NOT NULL,
    reservation_order_id   text NOT NULL,
    description            text NOT NULL,
    state                  text NOT NULL,
    rider_id               text COLLATE "C" NOT NULL,
    version                bigint NOT NULL CHECK (version >= 1),
    first_rider_id         text NOT NULL,
    handed_back_by         text NOT NULL,
    shipped_as             text NOT NULL,
    pending                json,
    create_time            timestamptz NOT NULL,
    update_time            timestamptz NOT NULL,
    CONSTRAINT one_assignee CHECK (state IN ('cancelled', 'delivered') OR (rider_id = '') = (state = 'unassigned')),
    CONSTRAINT closed_is_final CHECK (pending IS NULL OR state NOT IN ('delivered', 'returned', 'cancelled'))
);
CREATE INDEX tasks_by_site ON tasks (site_id, number);
CREATE INDEX tasks_by_order ON tasks (order_id);
CREATE INDEX tasks_by_reservation ON tasks (reservation_channel_id, reservation_order_id) WHERE reservation_order_id <> '';
CREATE INDEX tasks_open ON tasks (site_id, rider_id) WHERE state NOT IN ('delivered', 'returned', 'cancelled');
CREATE INDEX tasks_pending ON tasks (id) WHERE pending IS NOT NULL;

CREATE TABLE history (
    task_id    text COLLATE "C" NOT NULL,
    id         bigint GENERATED ALWAYS AS IDENTITY,
    request_id text COLLATE "C" NOT NULL,
    refusal    integer NOT NULL, -- its ErrorReason, or 0
    entry      json NOT NULL,
    PRIMARY KEY (task_id, id)
);
CREATE UNIQUE INDEX history_refusals ON history (task_id, request_id, refusal) WHERE refusal <> 0;

CREATE TABLE pushes (
    site_id  text COLLATE "C" NOT NULL,
    rider_id text COLLATE "C" NOT NULL,
    sequence bigint NOT NULL,
    time     timestamptz NOT NULL,
    payload  bytea NOT NULL,
    PRIMARY KEY (site_id, rider_id, sequence)
);

-- How far each rider's pushes have come. Apart from riders, so that streams wait for no site's lock.
CREATE TABLE receipts (
    site_id      text COLLATE "C" NOT NULL,
    rider_id     text COLLATE "C" NOT NULL,
    sent         bigint NOT NULL DEFAULT 0,
    acknowledged bigint NOT NULL DEFAULT 0,
    pruned       bigint NOT NULL DEFAULT 0,
    PRIMARY KEY (site_id, rider_id)
) WITH (fillfactor = 50);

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
