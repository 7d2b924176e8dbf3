-- name: get_round
SELECT round FROM choices;

-- name: end_round
UPDATE choices SET round = round + 1 WHERE round = $1 RETURNING round;
