-- name: load
SELECT target, request_id, hash, voided, result
FROM unnest($1::text[], $2::text[]) AS wanted (target, request_id)
JOIN requests USING (target, request_id);

-- name: save
INSERT INTO requests (target, request_id, hash, voided, result)
SELECT * FROM unnest($1::text[], $2::text[], $3::bytea[], $4::boolean[], $5::bytea[]);

-- name: prune
UPDATE requests SET result = NULL
WHERE (target, request_id) IN (
    SELECT target, request_id
    FROM requests
    WHERE result IS NOT NULL AND create_time < now() - $1::interval
    LIMIT 10000
    FOR UPDATE SKIP LOCKED
);
