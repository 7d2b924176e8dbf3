-- +goose Up
-- +goose StatementBegin
-- A unit's cost has up to two more places than its currency, and no zeros to spare in those.
CREATE FUNCTION unit_cost(value bigint, units bigint, minor_unit numeric) RETURNS numeric IMMUTABLE PARALLEL SAFE
RETURN trim_scale(round(value::numeric / nullif(units, 0), 2) * minor_unit) + 0 * minor_unit;

-- The charges that have no goods to go to make a line whose SKU is ''.
CREATE VIEW landed_figures AS
WITH all_lines AS (
    SELECT document_kind, document_id, sku, units, uncosted, value, share_value AS charges
    FROM lines
    WHERE document_kind IN ('transfer', 'purchase')
    UNION ALL
    SELECT document_kind, document_id, sku, 0::bigint, 0::bigint, 0::bigint, sum(value)::bigint
    FROM allocations
    WHERE sku = ''
    GROUP BY 1, 2, 3
)
SELECT document_kind, document_id, sku, figure(units, uncosted, value) AS goods, charges, figure(units, uncosted, value + charges) AS landed,
       CASE WHEN uncosted = 0 THEN unit_cost(value + charges, units, minor_unit) END AS landed_unit_cost
FROM all_lines
CROSS JOIN (SELECT (SELECT minor_unit FROM reports.progress)) AS progress (minor_unit);

CREATE VIEW share_figures AS
SELECT a.document_kind, a.document_id, a.sku, a.charge_id, charges.kind, a.spread, a.value, charges.create_time
FROM allocations AS a
JOIN charges ON (charges.document_kind, charges.document_id, charges.id) = (a.document_kind, a.document_id, a.charge_id);

CREATE VIEW reports.landed_cost AS
SELECT document_kind, document_id, nullif(sku, '') AS sku, name, currency,
       goods[1] AS units, goods[2] AS uncosted, goods[3] * minor_unit AS goods_value,
       charges * minor_unit AS charges_value, landed[3] * minor_unit AS landed_value, landed_unit_cost
FROM landed_figures
LEFT JOIN products USING (sku)
CROSS JOIN reports.progress
WHERE must_be_whole((SELECT rebuilding FROM progress));

CREATE VIEW reports.charge_shares AS
SELECT document_kind, document_id, nullif(sku, '') AS sku, charge_id, kind, spread, currency, value * minor_unit AS value
FROM share_figures
CROSS JOIN reports.progress
WHERE must_be_whole((SELECT rebuilding FROM progress));
-- +goose StatementEnd
