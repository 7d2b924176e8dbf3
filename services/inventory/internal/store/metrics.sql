-- name: MeasureShortfall :many
SELECT ARRAY[]::text[] AS labels, coalesce(sum(shortfall), 0)::bigint AS figure FROM stock WHERE shortfall > 0;
