-- name: WaitBriefly :exec
SELECT set_config('lock_timeout', '2s', true);

-- name: DropCopy :exec
TRUNCATE progress, entries, postings, checkpoints, parts, lines, charges, allocations, prices, opening_costs, stale_skus, stale_documents;

-- name: StartProgress :exec
INSERT INTO progress DEFAULT VALUES;

-- name: AnalyseCopy :exec
ANALYZE progress, entries, postings, parts, lines, charges, allocations, prices;
