-- +goose Up
-- connection.Settings.Account, so that the account's next connection finishes this one's orders.
-- It is NULL for a connection that was deleted before accounts were recorded.
ALTER TABLE former_connections ADD COLUMN account text;
