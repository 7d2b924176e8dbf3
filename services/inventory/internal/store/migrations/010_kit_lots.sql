-- +goose Up
-- What each kit of a lot was packed from. The index finds the kits that a lot went into.
ALTER TABLE lots ADD COLUMN contents jsonb;
CREATE INDEX lots_by_contents ON lots USING gin ((contents -> 'inside') jsonb_path_ops) WHERE contents IS NOT NULL;
