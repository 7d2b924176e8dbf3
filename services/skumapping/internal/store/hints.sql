-- name: HintListings :execrows
UPDATE listings SET found_sku = (SELECT min(sku) FROM products WHERE sku = ANY (candidates))
WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM listings
    WHERE components IS NULL AND (found_sku = ANY (candidates)) IS NOT TRUE
      AND (SELECT min(sku) FROM products WHERE sku = ANY (candidates)) IS NOT NULL
    LIMIT 5000 FOR UPDATE SKIP LOCKED
));

-- name: HintUses :execrows
UPDATE uses SET found = true
WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM uses
    WHERE part_channel_id = '' AND NOT found AND (SELECT true FROM products WHERE sku = part_code)
    LIMIT 5000 FOR UPDATE SKIP LOCKED
));
