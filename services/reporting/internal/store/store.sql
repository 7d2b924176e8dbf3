-- name: Now :one
SELECT now()::timestamptz AS now;
