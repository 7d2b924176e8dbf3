-- One database for each service. Each service creates its own tables when it starts.
-- This makes those that are missing, so run it again for a release that adds a service:
--   psql --set ON_ERROR_STOP=1 --file databases.sql URL
SELECT format('CREATE DATABASE %I', name)
FROM unnest('{sku_mapping, inventory, dispatch, transfer, reconciliation, channel_sync, reporting}'::text[]) AS name
WHERE name NOT IN (SELECT datname FROM pg_database)
\gexec
