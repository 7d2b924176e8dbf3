-- +goose Up
CREATE TABLE leases (
    job    text PRIMARY KEY,
    holder text NOT NULL,
    until  timestamptz NOT NULL
);
