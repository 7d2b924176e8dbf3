-- name: InsertReservations :exec
INSERT INTO reservations (id, channel_id, order_id, state, frozen, lines, first_lines, allocations, allocation_count, warehouse_set,
                          pinned_warehouse_id, ship_to_country, source_version, order_time, expire_time, create_time, update_time)
SELECT unnest(@ids::bigint[]) + (SELECT CASE WHEN @drafted::boolean THEN currval('order_keys_reservation_id_seq') ELSE 0 END),
       unnest(@channel_ids::text[]), unnest(@order_ids::text[]), unnest(@states::text[]), false,
       unnest(@lines::json[]), unnest(@first_lines::bytea[]),
       unnest(@allocations::json[]), unnest(@allocation_counts::integer[]), unnest(@warehouse_sets::bigint[]),
       unnest(@pins::text[]), unnest(@ship_to_countries::text[]), unnest(@source_versions::bigint[]),
       nullif(unnest(@order_times::timestamptz[]), '0001-01-01Z'), nullif(unnest(@expire_times::timestamptz[]), '0001-01-01Z'),
       @now::timestamptz, @now::timestamptz;

-- name: UpdateReservations :exec
UPDATE reservations
SET state = new.state, frozen = new.frozen, freezes = new.freezes, lines = new.lines, earlier_lines = new.earlier_lines,
    allocations = new.allocations, allocation_count = new.allocation_count, warehouse_set = new.warehouse_set, shipments = new.shipments,
    pinned_warehouse_id = new.pin, first_pin = new.first_pin,
    source_version = new.source_version, expire_time = nullif(new.expire_time, '0001-01-01Z'), update_time = @now,
    pre_order = new.pre_order
FROM unnest(@ids::bigint[], @states::text[], @frozen::boolean[], @freezes::jsonb[], @lines::json[], @earlier_lines::bytea[],
            @allocations::json[], @allocation_counts::integer[], @warehouse_sets::bigint[], @source_versions::bigint[], @expire_times::timestamptz[],
            @pins::text[], @first_pins::text[], @shipments::json[], @pre_orders::boolean[])
    AS new (id, state, frozen, freezes, lines, earlier_lines, allocations, allocation_count, warehouse_set, source_version, expire_time,
            pin, first_pin, shipments, pre_order)
WHERE reservations.id = new.id;
