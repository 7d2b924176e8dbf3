-- name: GetReturnPoll :one
SELECT poll FROM return_polls WHERE channel_id = @channel;

-- name: SaveReturnPoll :exec
INSERT INTO return_polls (channel_id, poll) VALUES (@channel, @poll)
ON CONFLICT (channel_id) DO UPDATE SET poll = excluded.poll;

-- name: AwaitReturns :exec
-- One that is due already keeps its place in the queue. Its time still changes, so that an answer that is on its way does not end the wait.
INSERT INTO awaited_returns (channel_id, order_id, return_id)
SELECT DISTINCT @channel::text, order_id, return_id FROM unnest(@order_ids::text[], @return_ids::text[]) AS new (order_id, return_id) ORDER BY 2, 3
ON CONFLICT (channel_id, order_id, return_id) DO UPDATE SET due_time = least(awaited_returns.due_time + interval '1 microsecond', now());

-- name: HurryAwaitedReturns :exec
UPDATE awaited_returns SET due_time = now()
WHERE (channel_id, order_id, return_id) IN (
    SELECT a.channel_id, a.order_id, a.return_id FROM awaited_returns AS a
    WHERE a.channel_id = @channel AND a.due_time > now() FOR NO KEY UPDATE SKIP LOCKED
);

-- name: ListDueReturns :many
SELECT order_id, return_id, since, due_time FROM awaited_returns
WHERE channel_id = @channel AND due_time <= now()
ORDER BY due_time
LIMIT @max_rows;

-- name: PostponeAwaitedReturn :exec
-- One that has been made due again meanwhile stays so.
UPDATE awaited_returns SET due_time = now() + @wait::interval
WHERE channel_id = @channel AND order_id = @order_id AND return_id = @return_id AND due_time = @due_time;

-- name: DeleteAwaitedReturn :exec
DELETE FROM awaited_returns WHERE channel_id = @channel AND order_id = @order_id AND return_id = @return_id AND due_time = @due_time;

-- name: ListSnapshots :many
SELECT order_id, snapshot FROM orders WHERE channel_id = @channel AND order_id > @after ORDER BY order_id LIMIT @max_rows;
