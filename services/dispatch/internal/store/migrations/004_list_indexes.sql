-- +goose NO TRANSACTION
-- +goose Up
-- Tasks are kept for good, so each filter of their list needs an index of the closed ones. A task
-- enters those once, and a reassignment writes to no more indexes than it did.
--
-- They are built while other replicas write. A build that was interrupted leaves an unusable index,
-- which the next attempt drops.
DROP INDEX IF EXISTS tasks_open_by_site, tasks_closed_by_site, tasks_closed_by_rider, tasks_closed_by_state, tasks_closed_by_channel;
CREATE INDEX CONCURRENTLY tasks_open_by_site ON tasks (site_id, number) WHERE state NOT IN ('delivered', 'returned', 'cancelled');
CREATE INDEX CONCURRENTLY tasks_closed_by_site ON tasks (site_id, number) WHERE state IN ('delivered', 'returned', 'cancelled');
CREATE INDEX CONCURRENTLY tasks_closed_by_rider ON tasks (site_id, rider_id, number) WHERE state IN ('delivered', 'returned', 'cancelled');
CREATE INDEX CONCURRENTLY tasks_closed_by_state ON tasks (state, site_id, number) WHERE state IN ('delivered', 'returned', 'cancelled');
CREATE INDEX CONCURRENTLY tasks_closed_by_channel ON tasks (reservation_channel_id, site_id, number) WHERE state IN ('delivered', 'returned', 'cancelled');
DROP INDEX CONCURRENTLY IF EXISTS tasks_by_site;
