-- name: AddSpans :many
-- It adds only whole spans, so two replicas add the same ones.
INSERT INTO spans (list, first_id, last_id, earliest, latest)
SELECT @list::text, min(id), max(id), min(time), max(time)
FROM (
    SELECT id, time, row_number() OVER (ORDER BY id) - 1 AS position
    FROM (
        SELECT id, time FROM list_times
        WHERE list_times.list = @list::text AND id > (SELECT coalesce(max(last_id), 0) FROM spans WHERE spans.list = @list::text)
        ORDER BY id
        LIMIT @max_rows::bigint
    ) AS following
    WHERE id <= @settled_id::bigint
) AS numbered
GROUP BY position / @span_rows::bigint
HAVING count(*) = @span_rows::bigint
ON CONFLICT DO NOTHING
RETURNING last_id;

-- name: SkipSpansForwards :one
SELECT greatest(@after::bigint, coalesce(
    (SELECT first_id - 1 FROM spans
     WHERE spans.list = @list::text AND last_id > @after::bigint AND latest >= @from_time::timestamptz AND earliest < @until_time::timestamptz
     ORDER BY last_id
     LIMIT 1),
    (SELECT max(last_id) FROM spans WHERE spans.list = @list::text)
))::bigint AS after;

-- name: SkipSpansBackwards :one
-- Nothing is skipped from among the newest rows, which are in no span.
SELECT CASE
    WHEN @after::bigint > (SELECT coalesce(max(last_id), 0) + 1 FROM spans WHERE spans.list = @list::text) THEN @after::bigint
    ELSE least(@after::bigint, coalesce((
        SELECT last_id + 1 FROM spans
        WHERE spans.list = @list::text AND first_id < @after::bigint AND latest >= @from_time::timestamptz AND earliest < @until_time::timestamptz
        ORDER BY last_id DESC
        LIMIT 1
    ), 0))
END::bigint AS after;

-- name: KeepInPeriod :many
-- IS TRUE hides the time from the planner, which is to go by the ids.
SELECT id::bigint AS id FROM list_times
WHERE list = @list::text AND id = ANY (@ids::bigint[]) AND (time >= @from_time::timestamptz AND time < @until_time::timestamptz) IS TRUE
ORDER BY CASE WHEN @newest_first::boolean THEN id END DESC, id;
