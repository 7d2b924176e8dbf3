-- name: LockSites :many
-- A row that was waited for is read as its last editor left it.
SELECT id, name, warehouse_ids, revision
FROM unnest(@ids::text[]) AS wanted (site_id),
LATERAL (SELECT id, name, warehouse_ids, revision FROM sites WHERE id = wanted.site_id FOR NO KEY UPDATE) AS locked;

-- name: GetTasks :many
SELECT tasks.* FROM unnest(@ids::text[]) AS wanted (task_id) JOIN tasks ON id = task_id;

-- name: GetRiders :many
-- Those that are named, and the assignees of some tasks.
SELECT riders.*
FROM (
    SELECT site COLLATE "C", rider COLLATE "C" FROM unnest(@sites::text[], @riders::text[]) AS named (site, rider)
    UNION
    SELECT tasks.site_id, tasks.rider_id FROM unnest(@tasks::text[]) AS wanted (task_id) JOIN tasks ON tasks.id = task_id
) AS wanted (site, rider)
JOIN riders ON riders.site_id = site AND riders.id = rider;

-- name: GetShifts :many
SELECT riders.* FROM riders WHERE site_id = ANY (@sites::text[]) AND on_shift;

-- name: GetClock :one
SELECT clock_timestamp() AS now;

-- name: InsertTasks :exec
-- An id that another site takes meanwhile fails the batch, whose second try finds the task there.
INSERT INTO tasks (id, state, rider_id, version, first_rider_id, handed_back_by, shipped_as, pending, update_time, shipped_from,
                   site_id, order_id, reservation_channel_id, reservation_order_id, description, warehouse_id, create_time)
SELECT id, state, rider_id, version, first_rider_id, handed_back_by, shipped_as, pending, update_time, shipped_from,
       site_id, order_id, reservation_channel_id, reservation_order_id, description, warehouse_id, @now::timestamptz
FROM unnest(@ids::text[], @states::text[], @riders::text[], @versions::bigint[], @first_riders::text[], @handed_back_by::text[],
            @shipped_as::text[], @pending::json[], @update_times::timestamptz[], @shipped_from::json[], @sites::text[], @orders::text[],
            @reservation_channels::text[], @reservation_orders::text[], @descriptions::text[], @warehouses::text[])
    AS new (id, state, rider_id, version, first_rider_id, handed_back_by, shipped_as, pending, update_time, shipped_from,
            site_id, order_id, reservation_channel_id, reservation_order_id, description, warehouse_id);

-- name: UpdateTasks :exec
UPDATE tasks
SET state = new.state, rider_id = new.rider_id, version = new.version, first_rider_id = new.first_rider_id,
    handed_back_by = new.handed_back_by, shipped_as = new.shipped_as, pending = new.pending, update_time = new.update_time,
    shipped_from = new.shipped_from
FROM unnest(@ids::text[], @states::text[], @riders::text[], @versions::bigint[], @first_riders::text[], @handed_back_by::text[],
            @shipped_as::text[], @pending::json[], @update_times::timestamptz[], @shipped_from::json[])
    AS new (id, state, rider_id, version, first_rider_id, handed_back_by, shipped_as, pending, update_time, shipped_from)
WHERE tasks.id = new.id;

-- name: UpdateRiders :exec
UPDATE riders SET open_tasks = new.open_tasks, last_push = new.last_push, assign_time = nullif(new.assign_time, '0001-01-01Z')
FROM unnest(@sites::text[], @ids::text[], @open_tasks::integer[], @last_pushes::bigint[], @assign_times::timestamptz[])
    AS new (site_id, id, open_tasks, last_push, assign_time)
WHERE riders.site_id = new.site_id AND riders.id = new.id;

-- name: AppendHistory :exec
INSERT INTO history (task_id, request_id, refusal, entry)
SELECT task_id, request_id, refusal, entry
FROM unnest(@tasks::text[], @request_ids::text[], @refusals::integer[], @entries::json[]) AS new (task_id, request_id, refusal, entry)
ON CONFLICT (task_id, request_id, refusal) WHERE refusal <> 0 DO NOTHING;

-- name: AppendPushes :exec
INSERT INTO pushes (site_id, rider_id, sequence, payload, time)
SELECT site_id, rider_id, sequence, payload, @now::timestamptz
FROM unnest(@sites::text[], @riders::text[], @sequences::bigint[], @payloads::bytea[]) AS new (site_id, rider_id, sequence, payload);
