-- name: measure_stuck
SELECT ARRAY[]::text[], count(*) FROM transfers WHERE open AND stuck;
