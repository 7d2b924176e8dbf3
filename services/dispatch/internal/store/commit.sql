-- name: lock_sites
-- A row that was waited for is read as its last editor left it.
SELECT sites.*
FROM unnest($1::text[]) AS wanted (id),
LATERAL (SELECT id, name, warehouse_ids, revision FROM sites WHERE id = wanted.id FOR NO KEY UPDATE) AS sites;

-- name: get_tasks
SELECT id, number, site_id, order_id, reservation_channel_id, reservation_order_id, description, state, rider_id, version,
       first_rider_id, handed_back_by, shipped_as, pending, create_time, update_time, warehouse_id, shipped_from
FROM unnest($1::text[]) AS wanted (id) JOIN tasks USING (id);

-- name: get_riders
-- Those that are named, and the assignees of some tasks.
SELECT site_id, id, name, on_shift, capacity, open_tasks, last_push, assign_time, revision
FROM (
    SELECT site_id COLLATE "C", id COLLATE "C" FROM unnest($1::text[], $2::text[]) AS named (site_id, id)
    UNION
    SELECT site_id, rider_id FROM unnest($3::text[]) AS wanted (id) JOIN tasks USING (id)
) AS wanted (site_id, id)
JOIN riders USING (site_id, id);

-- name: get_shifts
SELECT site_id, id, name, on_shift, capacity, open_tasks, last_push, assign_time, revision FROM riders WHERE site_id = ANY ($1) AND on_shift;

-- name: get_clock
SELECT clock_timestamp();

-- name: insert_tasks
-- An id that another site takes meanwhile fails the batch, whose second try finds the task there.
INSERT INTO tasks (id, state, rider_id, version, first_rider_id, handed_back_by, shipped_as, pending, update_time, shipped_from,
                   site_id, order_id, reservation_channel_id, reservation_order_id, description, warehouse_id, create_time)
SELECT *, $17::timestamptz
FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::text[], $6::text[], $7::text[], $8::json[], $9::timestamptz[], $10::json[],
            $11::text[], $12::text[], $13::text[], $14::text[], $15::text[], $16::text[]);

-- name: update_tasks
UPDATE tasks
SET state = new.state, rider_id = new.rider_id, version = new.version, first_rider_id = new.first_rider_id,
    handed_back_by = new.handed_back_by, shipped_as = new.shipped_as, pending = new.pending, update_time = new.update_time,
    shipped_from = new.shipped_from
FROM unnest($1::text[], $2::text[], $3::text[], $4::bigint[], $5::text[], $6::text[], $7::text[], $8::json[], $9::timestamptz[], $10::json[])
    AS new (id, state, rider_id, version, first_rider_id, handed_back_by, shipped_as, pending, update_time, shipped_from)
WHERE tasks.id = new.id;

-- name: update_riders
UPDATE riders SET open_tasks = new.open_tasks, last_push = new.last_push, assign_time = new.assign_time
FROM unnest($1::text[], $2::text[], $3::integer[], $4::bigint[], $5::timestamptz[]) AS new (site_id, id, open_tasks, last_push, assign_time)
WHERE riders.site_id = new.site_id AND riders.id = new.id;

-- name: append_history
INSERT INTO history (task_id, request_id, refusal, entry)
SELECT * FROM unnest($1::text[], $2::text[], $3::integer[], $4::json[])
ON CONFLICT (task_id, request_id, refusal) WHERE refusal <> 0 DO NOTHING;

-- name: append_pushes
INSERT INTO pushes (site_id, rider_id, sequence, payload, time)
SELECT *, $5::timestamptz FROM unnest($1::text[], $2::text[], $3::bigint[], $4::bytea[]);
