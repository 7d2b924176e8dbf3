-- name: drop_indexes
SET LOCAL maintenance_work_mem = '1GB';
SET LOCAL work_mem = '1GB';
-- Building the large tables' indexes afterwards is many times faster than filling them.
CREATE TEMPORARY TABLE rebuilds ON COMMIT DROP AS
SELECT coalesce(format('ALTER TABLE %s DROP CONSTRAINT ', indrelid::regclass) || conname, 'DROP INDEX ' || indexrelid::regclass) AS removal,
       coalesce(format('ALTER TABLE %s ADD ', indrelid::regclass) || pg_get_constraintdef(c.oid), pg_get_indexdef(indexrelid)) AS creation
FROM pg_index
LEFT JOIN pg_constraint c ON conindid = indexrelid
WHERE indrelid = ANY (ARRAY['order_keys', 'reservations', 'ledger_rows']::regclass[]);
DO 'DECLARE r record; BEGIN FOR r IN SELECT * FROM rebuilds LOOP EXECUTE r.removal; END LOOP; END';

-- name: restore_indexes
DO 'DECLARE r record; BEGIN FOR r IN SELECT * FROM rebuilds LOOP EXECUTE r.creation; END LOOP; END';
