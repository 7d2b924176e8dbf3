-- name: LoadRequests :many
SELECT target, request_id, hash, voided, result
FROM unnest(@targets::text[], @request_ids::text[]) AS wanted (target, request_id)
JOIN requests USING (target, request_id);

-- name: SaveRequests :exec
INSERT INTO requests (target, request_id, hash, voided, result)
SELECT unnest(@targets::text[]), unnest(@request_ids::text[]), unnest(@hashes::bytea[]), unnest(@voided::boolean[]), unnest(@results::bytea[]);

-- name: PruneRequests :execrows
UPDATE requests SET result = NULL
WHERE (target, request_id) IN (
    SELECT target, request_id
    FROM requests
    WHERE result IS NOT NULL AND create_time < now() - @age::interval
    LIMIT 10000
    FOR UPDATE SKIP LOCKED
);
