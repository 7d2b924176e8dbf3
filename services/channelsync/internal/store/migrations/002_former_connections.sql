-- +goose Up
-- Where a deleted connection stopped, so that the channel's next one misses no shipment.
CREATE TABLE former_connections (
    channel_id  text COLLATE "C" PRIMARY KEY,
    resume_time timestamptz NOT NULL
);
