-- +goose Up
ALTER TABLE statement_lines ADD COLUMN platform_fulfilled boolean NOT NULL DEFAULT false;
