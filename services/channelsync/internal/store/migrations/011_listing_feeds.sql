-- +goose Up
-- Feeds of figures on their way to a platform. These rows are locked after the listings'.
CREATE TABLE listing_feeds (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    channel_id  text COLLATE "C" NOT NULL REFERENCES connections ON DELETE CASCADE,
    -- Empty unless the platform has said that it took the feed.
    platform_id text NOT NULL DEFAULT '',
    -- A listing.FeedState, and since when.
    state       text NOT NULL,
    state_time  timestamptz NOT NULL
);

-- listing.Fed. A listing is in one feed at most, and in none yet while it is staged.
CREATE TABLE fed_listings (
    channel_id  text COLLATE "C" NOT NULL REFERENCES connections ON DELETE CASCADE,
    listing_sku text COLLATE "C" NOT NULL,
    feed_id     bigint REFERENCES listing_feeds ON DELETE CASCADE,
    message     integer NOT NULL DEFAULT 0,
    quantity    bigint NOT NULL,
    wanted      bigint NOT NULL,
    sold        bigint NOT NULL DEFAULT 0,
    awaited     boolean NOT NULL DEFAULT true,
    risky       boolean NOT NULL DEFAULT false,
    rejection   text NOT NULL DEFAULT '',
    PRIMARY KEY (channel_id, listing_sku)
);
CREATE INDEX fed_listings_by_feed ON fed_listings (feed_id, message);
