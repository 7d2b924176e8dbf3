-- name: ListStaleDocuments :many
SELECT * FROM stale_documents
WHERE (document_kind, document_id) >= (@first_kind::text, @first_id::text)
ORDER BY document_kind, document_id LIMIT @max_rows;

-- name: SumParts :many
-- n is the place of a document among the arguments, from 1.
SELECT wanted.n::bigint AS n, line.sku, line.since, line.units, line.uncosted, line.value, line.partial, line.incoming, line.made
FROM unnest(@kinds::text[], @ids::text[]) WITH ORDINALITY AS wanted (kind, id, n), LATERAL (
    SELECT sku, min(occurred_at)::timestamptz AS since, sum(units)::bigint AS units, sum(uncosted)::bigint AS uncosted,
        sum(value)::bigint AS value, sum(partial)::bigint AS partial, sum(incoming)::bigint AS incoming, sum(made)::bigint AS made
    FROM parts WHERE document_kind = wanted.kind AND document_id = wanted.id GROUP BY sku
) AS line
ORDER BY wanted.n LIMIT @max_rows::bigint;

-- name: ListPricesToSpread :many
SELECT prices.purchase_order_id, prices.sku, prices.price
FROM unnest(@kinds::text[], @ids::text[]) AS wanted (kind, id)
JOIN prices ON prices.purchase_order_id = wanted.id
WHERE wanted.kind = 'purchase';

-- name: ListChargesToSpread :many
SELECT charges.*
FROM unnest(@kinds::text[], @ids::text[]) AS wanted (kind, id)
JOIN charges ON charges.document_kind = wanted.kind AND charges.document_id = wanted.id;

-- name: ListLinesToSpread :many
SELECT lines.*
FROM unnest(@kinds::text[], @ids::text[]) AS wanted (kind, id)
JOIN lines ON lines.document_kind = wanted.kind AND lines.document_id = wanted.id;

-- name: ListAllocationsToSpread :many
SELECT allocations.*
FROM unnest(@kinds::text[], @ids::text[]) AS wanted (kind, id)
JOIN allocations ON allocations.document_kind = wanted.kind AND allocations.document_id = wanted.id;

-- name: DeleteLines :exec
DELETE FROM lines USING unnest(@kinds::text[], @ids::text[], @skus::text[]) AS gone (kind, id, sku)
WHERE lines.document_kind = gone.kind AND lines.document_id = gone.id AND lines.sku = gone.sku;

-- name: DeleteAllocations :exec
DELETE FROM allocations AS a USING unnest(@kinds::text[], @ids::text[], @skus::text[], @charges::text[]) AS gone (kind, id, sku, charge)
WHERE a.document_kind = gone.kind AND a.document_id = gone.id AND a.sku = gone.sku AND a.charge_id = gone.charge;

-- name: UnmarkDocuments :exec
DELETE FROM stale_documents USING unnest(@kinds::text[], @ids::text[]) AS done (kind, id)
WHERE stale_documents.document_kind = done.kind AND stale_documents.document_id = done.id;

-- name: IsAnythingStale :one
SELECT (EXISTS (SELECT FROM stale_skus) OR EXISTS (SELECT FROM stale_documents))::boolean AS is_stale;
