-- +goose Up
ALTER TABLE products ADD COLUMN weight_grams bigint, ADD COLUMN size jsonb;
