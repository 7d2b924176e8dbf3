-- name: GetMonthStart :one
SELECT day_start(date_trunc('month', timezone(@time_zone::text, @moment::timestamptz))::date, @time_zone)::timestamptz AS start;

-- name: GetZoneOffset :one
SELECT date_part('epoch', timezone(@time_zone::text, @moment::timestamptz) - timezone('UTC', @moment::timestamptz))::integer AS seconds;
