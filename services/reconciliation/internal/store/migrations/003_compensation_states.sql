-- +goose Up
-- A compensation gets a named state, its ticket a history, and its order a list of losses.
-- Renaming queued also stops replicas of the release before from writing tickets in their form.
ALTER TABLE tickets RENAME COLUMN queued TO takes_turn;
ALTER TABLE tickets
    -- When its run was given a slot or last took a step; why it had to give the slot up, and how often.
    ADD COLUMN progress_time timestamptz NOT NULL DEFAULT now(),
    ADD COLUMN delay         text NOT NULL DEFAULT '',
    ADD COLUMN delays        integer NOT NULL DEFAULT 0,
    ADD COLUMN retry_time    timestamptz NOT NULL DEFAULT 'epoch';
DROP INDEX tickets_ready;
CREATE INDEX tickets_ready ON tickets (takes_turn, delays, ready_time, id) WHERE ready_time IS NOT NULL AND start_time IS NULL;

-- An order that ships in part can lose more later, so its refunds are numbered. It still gets one coupon.
ALTER TABLE payouts ADD COLUMN number integer NOT NULL DEFAULT 0 CHECK (number = 0 OR NOT coupon);
ALTER TABLE payouts DROP CONSTRAINT payouts_pkey, ADD PRIMARY KEY (channel_id, order_id, coupon, number);

-- +goose StatementBegin
CREATE FUNCTION pg_temp.did(old jsonb, step text) RETURNS boolean LANGUAGE sql AS $$
    SELECT coalesce(old -> 'done', '[]') || coalesce(old -> 'by_hand', '[]') ? step
$$;

CREATE FUNCTION pg_temp.state_of(old jsonb) RETURNS text LANGUAGE sql AS $$
    SELECT CASE
        WHEN begun = 'freeze_stock' THEN 'freezing_stock'
        WHEN begun = 'release_stock' THEN 'releasing'
        WHEN begun = 'unfreeze_stock' AND plan = 'fulfil' AND NOT pg_temp.did(old, 'freeze_order') THEN 'moving'
        WHEN begun = 'unfreeze_stock' THEN 'unfreezing_stock'
        WHEN begun = 'unfreeze_order' THEN CASE WHEN failed THEN 'unfreeze_failed' ELSE 'unfreezing_order' END
        WHEN begun = 'refund' THEN CASE WHEN failed THEN 'refund_failed' ELSE 'refunding' END
        WHEN begun = 'coupon' THEN CASE WHEN failed THEN 'coupon_failed' ELSE 'issuing_coupon' END
        WHEN plan IN ('fulfil', 'dismissed') THEN CASE
            WHEN NOT pg_temp.did(old, 'freeze_stock') OR pg_temp.did(old, 'release_stock') THEN 'ended'
            WHEN NOT pg_temp.did(old, 'unfreeze_stock') THEN CASE WHEN told THEN 'unfreezing_stock' ELSE 'moving' END
            WHEN told AND NOT pg_temp.did(old, 'unfreeze_order') THEN 'unfreezing_order'
            ELSE 'ended' END
        WHEN plan = 'release' THEN CASE
            WHEN pg_temp.did(old, 'release_stock') THEN 'ended'
            WHEN pg_temp.did(old, 'freeze_stock') THEN 'frozen_unwanted'
            ELSE 'unwanted' END
        WHEN begun = 'freeze_order' THEN CASE WHEN failed THEN 'freeze_failed' ELSE 'freezing_order' END
        WHEN begun = 'cancel_order' THEN CASE WHEN failed THEN 'cancel_failed' ELSE 'cancelling' END
        WHEN NOT gone AND NOT pg_temp.did(old, 'freeze_stock') THEN 'chosen'
        WHEN NOT gone AND NOT pg_temp.did(old, 'freeze_order') THEN 'freezing_order'
        WHEN NOT gone THEN 'frozen'
        WHEN plan IN ('exchange', 'late_shipment') THEN 'replacing'
        WHEN NOT pg_temp.did(old, 'cancel_order') THEN 'released'
        WHEN NOT pg_temp.did(old, 'refund') THEN CASE WHEN old ? 'booked' THEN 'refunding' WHEN failed THEN 'in_doubt' ELSE 'refund_due' END
        WHEN NOT pg_temp.did(old, 'coupon') THEN 'issuing_coupon'
        ELSE 'ended' END
    FROM (SELECT old ->> 'begun' AS begun, old ->> 'plan' AS plan, old ? 'trouble' AS failed,
                 pg_temp.did(old, 'freeze_order') OR old ->> 'begun' = 'freeze_order' AS told,
                 pg_temp.did(old, 'release_stock') OR old ->> 'cause' = 'paid_after_expiry' AS gone) AS facts
$$;

CREATE FUNCTION pg_temp.refund_state_of(old jsonb) RETURNS text LANGUAGE sql AS $$
    SELECT CASE
        WHEN NOT old ? 'booked' THEN NULL
        WHEN old -> 'done' ? 'refund' THEN 'paid'
        WHEN old -> 'by_hand' ? 'refund' THEN 'by_hand'
        WHEN old ? 'trouble' OR old ->> 'plan' = 'dismissed' THEN 'failed'
        ELSE 'booked' END
$$;

-- A note read "PERSON approved: TEXT". Its request was hashed with that wording, and is now by its method and fields.
CREATE FUNCTION pg_temp.decisions_of(ticket jsonb)
RETURNS TABLE (position_in_notes bigint, person text, type text, plan text, note text, old_hash bytea, new_hash bytea) LANGUAGE sql AS $$
    SELECT n, part[1], CASE WHEN part[3] IS NULL THEN part[2] ELSE 'plan_changed' END, part[3], part[4],
           substring(sha256(convert_to(part[2], 'UTF8') || '\x00'::bytea || convert_to(encoded, 'UTF8')) FOR 16),
           substring(sha256(convert_to(CASE part[2] WHEN 'approved' THEN 'ApproveTicket' WHEN 'dismissed' THEN 'DismissTicket' ELSE 'ChangePlan' END, 'UTF8')
               || '\x00'::bytea
               || convert_to('{' || concat_ws(',', '"note":' || nullif(encoded, '""'), '"plan":"' || part[3] || '"') || '}', 'UTF8')) FOR 16)
    FROM jsonb_array_elements_text(coalesce(ticket -> 'notes', '[]')) WITH ORDINALITY AS notes (text, n),
    LATERAL (SELECT substring(text FROM '^(.*?) (?:approved|dismissed|chose [a-z_]+)(?:: |$)') AS person) AS who,
    LATERAL (SELECT person || regexp_match(substr(text, length(person) + 2), '^(approved|dismissed|chose ([a-z_]+))(?:: (.*))?$') AS part) AS parsed,
    -- As Go writes a string in JSON.
    LATERAL (SELECT replace(replace(replace(replace(replace(to_json(coalesce(part[4], ''))::text,
        '&', '\u0026'), '<', '\u003c'), '>', '\u003e'), U&'\2028', '\u2028'), U&'\2029', '\u2029') AS encoded) AS go
$$;

-- Steps had no time, so they take the ticket's last. Whoever approved was shown no amount, and so set no limit.
CREATE FUNCTION pg_temp.with_state(ticket jsonb, id bigint, changed timestamptz, joined json) RETURNS jsonb LANGUAGE sql AS $$
    SELECT jsonb_strip_nulls(ticket - 'notes' || jsonb_build_object(
        'history', (
            SELECT jsonb_agg(entry ORDER BY kind, n) FROM (
                SELECT 1, position_in_notes, jsonb_build_object('type', type, 'person', person, 'plan', plan, 'note', note, 'time',
                    coalesce((SELECT min(create_time) FROM requests WHERE target = id::text AND hash = old_hash), changed))
                FROM pg_temp.decisions_of(ticket)
                UNION ALL
                SELECT 2, n, jsonb_build_object('type', 'step_done', 'step', step, 'time', changed)
                FROM jsonb_array_elements_text(coalesce(old -> 'done', '[]')) WITH ORDINALITY AS done (step, n)
                UNION ALL
                SELECT 3, n, jsonb_build_object('type', 'step_by_hand', 'step', step, 'time', changed)
                FROM jsonb_array_elements_text(coalesce(old -> 'by_hand', '[]')) WITH ORDINALITY AS by_hand (step, n)
            ) AS entries (kind, n, entry)
        ),
        'compensation', CASE WHEN old IS NOT NULL THEN jsonb_build_object(
            'state', CASE WHEN ticket ->> 'state' IN ('approved', 'dismissed') THEN 'ended' ELSE pg_temp.state_of(old) END,
            'plan', old -> 'plan', 'reason', old -> 'why', 'grace_end', old -> 'grace_end', 'overflow', old -> 'overflow',
            'goods', jsonb_build_object('holds', old -> 'holds'),
            'last_error', CASE WHEN old ? 'begun' THEN regexp_replace(old ->> 'trouble', '^[a-z_]+ failed: ', '') END,
            'consent', CASE
                WHEN old -> 'approved' ? 'repair' THEN '{"level": "repair"}'
                WHEN old -> 'approved' ? 'refund' THEN '{"level": "refund", "max_refund": 1000000000000, "max_coupon": 1000000000000}'
                WHEN old -> 'approved' ? 'freeze' THEN '{"level": "freeze"}'::jsonb END,
            'payout', CASE WHEN old ? 'booked' THEN jsonb_build_object(
                'refund', old -> 'refund', 'coupon', old -> 'coupon', 'state', pg_temp.refund_state_of(old),
                'payments', (SELECT jsonb_agg(DISTINCT event ->> 'payment') FROM json_array_elements(joined -> 'events') AS event
                             WHERE event ->> 'type' = 'order_paid' AND event ->> 'payment' IS NOT NULL)) END
        ) END
    ))
    FROM (SELECT ticket -> 'compensation' AS old) AS part
$$;
-- +goose StatementEnd

-- The order that a compensation has taken stock from, or booked a refund for, had that in three members.
UPDATE orders
SET joined = (joined::jsonb - 'compensated' - 'booking' - 'closing' || jsonb_strip_nulls(jsonb_build_object('losses', jsonb_build_array(jsonb_build_object(
    'ticket', taken.id, 'units', old #> '{loss,units}', 'unpaid', old #> '{loss,unpaid}',
    'remaining', CASE WHEN old -> 'loss' ? 'partial' THEN joined::jsonb #> '{reservation,demand}' END,
    'state', CASE WHEN live THEN NULL WHEN old ->> 'plan' IN ('exchange', 'late_shipment') THEN 'replaced' ELSE 'closed' END,
    'refund', CASE WHEN joined -> 'booking' IS NOT NULL THEN
        (joined::jsonb -> 'booking') - 'by_hand' || jsonb_build_object('state', pg_temp.refund_state_of(old)) END
)))))::json,
    -- It is judged again, so that a refund that was never paid becomes a finding.
    due_stock = 'epoch'::timestamptz - interval '1 second'
FROM (
    SELECT DISTINCT ON (subject) id, live, ticket -> 'compensation' AS old, ticket ->> 'channel' AS channel_id, ticket ->> 'order' AS order_id
    FROM tickets
    WHERE ticket #>> '{compensation,plan}' <> 'release'
      AND (ticket -> 'compensation' ? 'booked' OR ticket #>> '{compensation,begun}' = 'release_stock' OR pg_temp.did(ticket -> 'compensation', 'release_stock'))
    ORDER BY subject, id DESC
) AS taken
WHERE orders.channel_id = taken.channel_id AND orders.order_id = taken.order_id;

UPDATE requests
SET result = convert_to(jsonb_set(first, '{ticket}', pg_temp.with_state(first -> 'ticket', target::bigint, (first ->> 'update_time')::timestamptz, NULL))::text, 'UTF8')
FROM (SELECT target AS its_target, request_id AS its_id, convert_from(result, 'UTF8')::jsonb AS first FROM requests WHERE result IS NOT NULL) AS results
WHERE target = its_target AND request_id = its_id;

CREATE TEMPORARY TABLE rehashed ON COMMIT DROP AS
SELECT DISTINCT id::text AS target, old_hash::bytea, new_hash::bytea FROM tickets, pg_temp.decisions_of(ticket);

UPDATE tickets
SET ticket = pg_temp.with_state(ticket, id, update_time,
    (SELECT joined FROM orders WHERE channel_id = ticket ->> 'channel' AND order_id = ticket ->> 'order'))
WHERE ticket ? 'compensation' OR ticket ? 'notes';
UPDATE tickets SET live = NOT live WHERE live <> (ticket #>> '{compensation,state}' <> 'ended')
    AND (live OR NOT EXISTS (SELECT FROM tickets other WHERE other.subject = tickets.subject AND other.live));

-- A ticket that waits is described again, so that it says what approval will do.
UPDATE orders SET due_stock = 'epoch'::timestamptz - interval '1 second'
FROM tickets WHERE live AND channel_id = ticket ->> 'channel' AND order_id = ticket ->> 'order';

UPDATE requests SET hash = new_hash FROM rehashed WHERE requests.target = rehashed.target AND hash = old_hash;

DROP FUNCTION pg_temp.with_state, pg_temp.decisions_of, pg_temp.refund_state_of, pg_temp.state_of, pg_temp.did;
