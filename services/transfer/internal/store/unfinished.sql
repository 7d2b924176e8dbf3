-- name: ListUnfinished :many
-- A creation that has begun has no row in transfers yet. The order is random so that, with more to
-- do than one round has time for, none always comes last.
SELECT coalesce(t.id, a.transfer_id) AS id, coalesce(t.state, '') AS state, coalesce(t.stuck, false) AS stuck,
       coalesce(a.id, '') AS pending, coalesce(a.step, '') AS step, coalesce(now() - a.create_time, '0') AS age
FROM (SELECT id, state, stuck FROM transfers WHERE open) AS t
FULL JOIN (SELECT id, transfer_id, step, create_time FROM attempts WHERE plan IS NOT NULL) AS a ON a.transfer_id = t.id
ORDER BY a.id IS NULL, random();
