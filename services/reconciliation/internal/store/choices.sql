-- name: GetRound :one
SELECT round FROM choices;

-- name: EndRound :one
UPDATE choices SET round = round + 1 WHERE round = @round RETURNING round;
