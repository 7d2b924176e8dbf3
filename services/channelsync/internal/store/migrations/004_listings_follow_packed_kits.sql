-- +goose Up
-- A listing's skus now have its kits too, whose packed stock it sells. One that depends on more than
-- itself and its skus may go through a kit, and is looked up again.
UPDATE listings SET marks = marks + 1, mark_time = coalesce(mark_time, now()), resolve = true
WHERE cardinality(depends_on) > cardinality(skus) + 1;
