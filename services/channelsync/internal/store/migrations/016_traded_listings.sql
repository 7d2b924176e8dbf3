-- +goose Up
-- Part of a listing's mark: an order explains whatever its next read finds, so that is no drift.
ALTER TABLE listings ADD COLUMN traded boolean NOT NULL DEFAULT false;
