-- +goose Up
ALTER TABLE channels ADD COLUMN allow_cross_border_relocation boolean NOT NULL DEFAULT false;

-- NULL unless the reservation is frozen.
ALTER TABLE reservations ADD COLUMN freezes jsonb;

-- The holds that reservations_due leaves out, and that expire all the same.
CREATE INDEX reservations_due_in_shortfall ON reservations (expire_time)
WHERE state = 'held' AND freezes @> '[{"owner": "shortfall"}]' AND jsonb_array_length(freezes) = 1;

-- Works out the freezes of a reservation that has only the flag, from the requests made of it since it
-- was last seen unfrozen. Compensation's are known by their ids. Any other that moved no units is taken
-- for a freeze, even one that came on top of compensation's and left no other trace: the order then
-- waits for a person, which is better than shipping it.
-- +goose StatementBegin
CREATE FUNCTION freezes_on_record(r reservations) RETURNS jsonb LANGUAGE sql STABLE AS $$
    WITH answered AS (
        SELECT request_id, create_time,
               coalesce((answer ->> 'update_time')::timestamptz, create_time) AS as_of,
               -- It froze only an order that was not frozen.
               starts_with(request_id, 'tallyport-freeze_stock-') AND request_id NOT LIKE '%-relocate' AS compensates,
               CASE WHEN answer IS NULL THEN starts_with(request_id, 'tallyport-unfreeze_stock-') -- pruned
                    ELSE answer -> 'frozen' IS NULL END AS unfrozen
        FROM requests, LATERAL (SELECT convert_from(result, 'UTF8')::json -> 'reservation') AS first (answer)
        WHERE target = concat_ws(E'\t', 'order', r.channel_id, r.order_id) AND NOT voided
    ), while_frozen AS (
        SELECT request_id, create_time, compensates
        FROM answered
        WHERE NOT unfrozen
          AND as_of >= (SELECT coalesce(max(as_of), '-infinity') FROM answered WHERE unfrozen OR compensates)
          AND NOT EXISTS (SELECT FROM ledger WHERE reservation_id = r.id AND ledger.request_id = answered.request_id)
    ), freezes AS (
        (SELECT 'shortfall' AS owner, 'shortfall' AS reason, create_time AS time
         FROM while_frozen
         WHERE compensates
         ORDER BY create_time DESC LIMIT 1)
        UNION ALL
        (SELECT NULL, 'see request ' || request_id, create_time
         FROM while_frozen
         WHERE request_id !~ '^tallyport-(freeze|unfreeze|release)_stock-'
         ORDER BY create_time LIMIT 1)
    )
    SELECT coalesce(jsonb_agg(jsonb_strip_nulls(to_jsonb(freezes)) ORDER BY time), jsonb_build_array(jsonb_build_object('time', r.update_time)))
    FROM freezes
$$;
-- +goose StatementEnd

UPDATE reservations SET freezes = freezes_on_record(reservations) WHERE frozen AND state IN ('held', 'confirmed');
DROP FUNCTION freezes_on_record;
