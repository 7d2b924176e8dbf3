-- +goose Up
-- How far a channel's returns have been fetched: a platform.ReturnPoll.
CREATE TABLE return_polls (
    channel_id text COLLATE "C" PRIMARY KEY REFERENCES connections ON DELETE CASCADE,
    poll       json NOT NULL
);

-- Goods that may be on their way back, which the platform is asked about. An empty return_id is for a whole order.
CREATE TABLE awaited_returns (
    channel_id text COLLATE "C" NOT NULL REFERENCES connections ON DELETE CASCADE,
    order_id   text COLLATE "C" NOT NULL,
    return_id  text COLLATE "C" NOT NULL,
    since      timestamptz NOT NULL DEFAULT now(),
    due_time   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (channel_id, order_id, return_id)
);
CREATE INDEX awaited_returns_due ON awaited_returns (channel_id, due_time);

-- Until now the seller has booked returns by hand, perhaps as adjustments or counts, which no later report could recognise.
UPDATE connections SET poll = (poll::jsonb || jsonb_build_object('returns_from', orders_in_time))::json WHERE orders_in_time IS NOT NULL;
