-- name: CountChanges :many
SELECT change, count(*) AS listings,
    count(*) FILTER (
        WHERE change = 'unread' OR (visit_time IS NULL AND due_time IS NOT NULL)
            OR mark_time <= (SELECT scan_time FROM connections WHERE connections.channel_id = @channel)
    ) AS pending
FROM listings WHERE listings.channel_id = @channel
GROUP BY change;

-- name: ListChanges :many
SELECT listing_sku FROM listings
WHERE channel_id = @channel AND listing_sku > @after
    AND (change = @change::text OR (@change = '' AND (change NOT IN ('', 'unchanged') OR unlimited <> '')))
ORDER BY listing_sku
LIMIT @max_rows;
