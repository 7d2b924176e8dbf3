-- name: take
INSERT INTO leases (job, holder, until) VALUES ($1, $2, now() + $3::interval)
ON CONFLICT (job) DO UPDATE SET holder = excluded.holder, until = excluded.until
WHERE leases.holder = excluded.holder OR leases.until < now();
