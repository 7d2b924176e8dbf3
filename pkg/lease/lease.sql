-- name: TakeLease :execrows
INSERT INTO leases (job, holder, until) VALUES (@job, @holder, now() + @term::interval)
ON CONFLICT (job) DO UPDATE SET holder = excluded.holder, until = excluded.until
WHERE leases.holder = excluded.holder OR leases.until < now();
