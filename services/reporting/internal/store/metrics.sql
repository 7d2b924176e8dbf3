-- name: MeasureLag :many
SELECT '{}'::text[] AS labels, extract(epoch FROM now() - coalesce(read_through, create_time))::bigint AS figure FROM progress;

-- name: MeasureFailing :many
SELECT '{}'::text[] AS labels, (last_error <> '')::integer::bigint AS figure FROM progress;

-- name: MeasureRebuilding :many
SELECT '{}'::text[] AS labels, rebuilding::integer::bigint AS figure FROM progress;
