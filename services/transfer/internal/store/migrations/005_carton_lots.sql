-- +goose Up
-- The lots that the packing list and the scans name in a carton. Most name none, and have NULL.
ALTER TABLE cartons ADD COLUMN packed_lots jsonb, ADD COLUMN scanned_lots jsonb;
