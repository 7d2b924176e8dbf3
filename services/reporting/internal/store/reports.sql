-- The figures come from the functions and views of the migrations, which the schema reports shares. An empty filter is none.

-- name: ReportStock :many
SELECT f.warehouse_id, f.sku, coalesce(p.name, '') AS name, f.physical, f.blocked, f.damaged, f.in_transit, f.total
FROM stock_figures(@as_of::timestamptz) AS f
LEFT JOIN products AS p ON p.sku = f.sku
WHERE (@warehouse_id::text = '' OR f.warehouse_id = @warehouse_id) AND (@sku::text = '' OR f.sku = @sku)
ORDER BY f.warehouse_id, f.sku;

-- name: ReportMovements :many
SELECT f.warehouse_id, f.sku, coalesce(p.name, '') AS name, f.opening, f.bought, f.charges, f.transferred, f.assembled,
       f.sold, f.returned, f.adjusted, f.lost, f.closing, f.from_closed_months
FROM movement_figures(@from_time::timestamptz, @until_time::timestamptz) AS f
LEFT JOIN products AS p ON p.sku = f.sku
WHERE (@warehouse_id::text = '' OR f.warehouse_id = @warehouse_id) AND (@sku::text = '' OR f.sku = @sku)
ORDER BY f.warehouse_id, f.sku;

-- name: ReportLedger :many
SELECT * FROM entries
WHERE booked_at >= @from_time AND booked_at < @until_time
  AND (@warehouse_id::text = '' OR from_warehouse_id = @warehouse_id OR to_warehouse_id = @warehouse_id)
  AND (@sku::text = '' OR sku = @sku)
ORDER BY booked_at, id;

-- name: ReportSales :many
SELECT f.day, coalesce(f.channel_id, '') AS channel_id, f.sku, coalesce(p.name, '') AS name, f.adjustment, f.sold, f.returned
FROM sales_figures(@from_time::timestamptz, @until_time::timestamptz, @time_zone::text, @warehouse_id::text) AS f
LEFT JOIN products AS p ON p.sku = f.sku
WHERE (@channel_id::text = '' OR f.channel_id = @channel_id) AND (@sku::text = '' OR f.sku = @sku)
ORDER BY f.day, f.channel_id, f.sku, f.adjustment;

-- name: ReportAgeing :many
SELECT f.warehouse_id, f.sku, coalesce(p.name, '') AS name, f.view, band_name(f.band) AS band, f.stock, coalesce(f.lot, '') AS lot,
       coalesce(to_char(f.expiry_date, 'YYYY-MM-DD'), '') AS expiry_date, coalesce(f.days_to_expiry, 0)::integer AS days_to_expiry
FROM ageing_figures(@as_of::timestamptz, @time_zone::text) AS f
LEFT JOIN products AS p ON p.sku = f.sku
WHERE (@warehouse_id::text = '' OR f.warehouse_id = @warehouse_id) AND (@sku::text = '' OR f.sku = @sku)
ORDER BY f.warehouse_id, f.sku, f.view, f.expiry_date, f.lot, f.band DESC;

-- name: ReportLandedCost :many
SELECT f.document_kind, f.document_id, f.sku, coalesce(p.name, '') AS name, f.goods, f.landed,
       coalesce(f.landed_unit_cost::text, '') AS landed_unit_cost, s.charge_ids, s.kinds, s.spreads, s.amounts
FROM landed_figures AS f
LEFT JOIN products AS p ON p.sku = f.sku
LEFT JOIN (
    SELECT document_kind, document_id, sku,
           array_agg(charge_id ORDER BY create_time, charge_id) AS charge_ids,
           array_agg(kind ORDER BY create_time, charge_id) AS kinds,
           array_agg(spread ORDER BY create_time, charge_id) AS spreads,
           array_agg(value ORDER BY create_time, charge_id) AS amounts
    FROM share_figures
    GROUP BY document_kind, document_id, sku
) AS s ON (s.document_kind, s.document_id, s.sku) = (f.document_kind, f.document_id, f.sku)
WHERE (f.document_kind = @document_kind::text AND f.document_id = @document_id::text) OR (@document_id = '' AND s.sku IS NOT NULL)
ORDER BY f.document_kind, f.document_id, f.sku;
