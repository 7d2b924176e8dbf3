-- +goose Up
-- Transfers are kept for good, so each filter of their list needs an index.
CREATE INDEX transfers_by_state ON transfers (state, id);
CREATE INDEX transfers_by_origin ON transfers (origin, id);
CREATE INDEX transfers_by_destination ON transfers (destination, id);
CREATE INDEX transfers_by_route ON transfers (origin, destination, id);
CREATE INDEX transfers_by_container ON transfers USING gin ((head -> 'containers') jsonb_path_ops) WITH (fastupdate = off);

-- Without these, the planner takes a route between two busy warehouses to be busy too.
CREATE STATISTICS transfers_routes (mcv) ON state, origin, destination FROM transfers;
ANALYZE transfers;
