-- +goose Up
-- Consents that are on their way to becoming connections.
CREATE TABLE authorisations (
    -- Random, and the state in its consent link.
    id            text COLLATE "C" PRIMARY KEY,
    channel_id    text COLLATE "C" NOT NULL,
    -- authorisation.Pending, encrypted as credentials are.
    sealed        bytea NOT NULL,
    expire_time   timestamptz NOT NULL,
    -- One call at a time works on it, since a code can be exchanged only once.
    claimed_until timestamptz NOT NULL DEFAULT '-infinity'
);
