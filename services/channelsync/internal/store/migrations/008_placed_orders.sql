-- +goose Up
-- order.Order.Placed: a digest of the warehouses that the order's reservation was last brought to.
ALTER TABLE orders ADD COLUMN placed text NOT NULL DEFAULT '';
