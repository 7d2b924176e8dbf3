-- +goose Up
-- Events belong to no transfer: one may concern several, or one that names its container only later.
-- They are inserted under one lock, so that their ids are in commit order.
CREATE TABLE carrier_events (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key         text COLLATE "C" NOT NULL UNIQUE,
    event       jsonb NOT NULL,
    caller      text NOT NULL,
    create_time timestamptz NOT NULL
);
CREATE INDEX carrier_events_to_prune ON carrier_events (create_time);

-- The containers and bills of lading that each event names.
CREATE TABLE carrier_references (
    reference text COLLATE "C" NOT NULL,
    event_id  bigint NOT NULL REFERENCES carrier_events ON DELETE CASCADE,
    PRIMARY KEY (reference, event_id)
);
CREATE INDEX carrier_references_by_event ON carrier_references (event_id);

-- The same of a transfer, spelt as transfer.Compact does.
-- +goose StatementBegin
CREATE FUNCTION references_of(head jsonb) RETURNS text[] LANGUAGE sql IMMUTABLE AS $$
    SELECT ARRAY(SELECT container ->> 'number' FROM jsonb_array_elements(head -> 'containers') AS container)
        || array_remove(ARRAY[
               upper(translate(head #>> '{documents,bill_of_lading}', ' -', '')),
               upper(translate(head #>> '{documents,master_bill_of_lading}', ' -', ''))
           ], NULL)
$$;
-- +goose StatementEnd
CREATE INDEX transfers_by_reference ON transfers USING gin (references_of(head)) WITH (fastupdate = off) WHERE open;
