-- name: measure_shortfall
SELECT ARRAY[]::text[], coalesce(sum(shortfall), 0)::bigint FROM stock WHERE shortfall > 0;
