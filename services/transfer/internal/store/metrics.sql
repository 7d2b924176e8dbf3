-- name: MeasureStuck :many
SELECT ARRAY[]::text[] AS labels, count(*) AS figure FROM transfers WHERE open AND stuck;
