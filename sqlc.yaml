# `make generate` runs sqlc on this, against a PostgreSQL with the migrations applied. See "SQL" in CONTRIBUTING.md.
version: "2"

# sqlc takes whatever it cannot trace to a table for nullable, so nullable types are plain ones too.
overrides:
  go:
    overrides:
      - {db_type: text, nullable: true, go_type: string}
      - {db_type: boolean, nullable: true, go_type: bool}
      - {db_type: integer, nullable: true, go_type: int32}
      - {db_type: bigint, nullable: true, go_type: int64}
      - {db_type: double precision, nullable: true, go_type: float64}
      - {db_type: pg_catalog.timestamptz, go_type: time.Time}
      - {db_type: pg_catalog.timestamptz, nullable: true, go_type: time.Time}
      - {db_type: timestamptz, go_type: time.Time}
      - {db_type: timestamptz, nullable: true, go_type: time.Time}
      - {db_type: interval, go_type: time.Duration}
      - {db_type: interval, nullable: true, go_type: time.Duration}
      # The names that sqlc gives the same types in a table's struct.
      - {db_type: pg_catalog.bool, nullable: true, go_type: bool}
      - {db_type: pg_catalog.int4, nullable: true, go_type: int32}
      - {db_type: pg_catalog.int8, nullable: true, go_type: int64}
      - {db_type: pg_catalog.float8, nullable: true, go_type: float64}
      - {db_type: pg_catalog.interval, go_type: time.Duration}
      - {db_type: pg_catalog.interval, nullable: true, go_type: time.Duration}

sql:
  # Shared packages use tables that several services have. The transfer service has them all, and
  # a test prepares the statements for the others.
  - queries: [pkg/lease]
    schema: services/transfer/internal/store/migrations
    database: {uri: "${SQLC_SERVER}/transfer"}
    engine: postgresql
    gen:
      go: &go
        out: pkg/lease/internal/sqlc
        sql_package: pgx/v5
        emit_methods_with_db_argument: true
        omit_unused_structs: true
        initialisms: [id, sku, gtin, hs]
        rename: {ids: IDs, skus: SKUs, request_ids: RequestIDs, order_ids: OrderIDs, channel_ids: ChannelIDs, warehouse_ids: WarehouseIDs}

  - queries: [pkg/idempotency]
    schema: services/transfer/internal/store/migrations
    database: {uri: "${SQLC_SERVER}/transfer"}
    engine: postgresql
    gen:
      go:
        <<: *go
        out: pkg/idempotency/internal/sqlc

  - queries: [pkg/feed]
    schema: services/transfer/internal/store/migrations
    database: {uri: "${SQLC_SERVER}/transfer"}
    engine: postgresql
    gen:
      go:
        <<: *go
        out: pkg/feed/internal/sqlc

  - queries: [pkg/postgres]
    schema: services/transfer/internal/store/migrations
    database: {uri: "${SQLC_SERVER}/transfer"}
    engine: postgresql
    gen:
      go:
        <<: *go
        out: pkg/postgres/internal/sqlc
        emit_exported_queries: true # some are sent as one text with BEGIN or COMMIT

  # Inventory
  - queries: [services/inventory/internal/store]
    schema: services/inventory/internal/store/migrations
    database: {uri: "${SQLC_SERVER}/inventory"}
    engine: postgresql
    gen:
      go:
        <<: *go
        out: services/inventory/internal/store/sqlc
        rename:
          {ids: IDs, skus: SKUs, request_ids: RequestIDs, order_ids: OrderIDs, channel_ids: ChannelIDs, warehouse_ids: WarehouseIDs,
           row_ids: RowIDs, reservation_ids: ReservationIDs, allotment_ids: AllotmentIDs, platform_order_ids: PlatformOrderIDs,
           transfer_ids: TransferIDs, from_warehouse_ids: FromWarehouseIDs, to_warehouse_ids: ToWarehouseIDs, pid: PID}
        overrides:
          - {column: reservations.lines, go_type: {import: &stock github.com/tallyport/tallyport/services/inventory/internal/stock, type: Lines}}
          - {column: reservations.allocations, go_type: {import: *stock, type: Allocation, slice: true}}
          - {column: reservations.freezes, go_type: {import: *stock, type: OwnedFreeze, slice: true}}
          - {column: reservations.shipments, go_type: {import: *stock, type: Shipment, slice: true}}
          - {column: channels.warehouses_by_country, go_type: {import: *stock, type: Routes}}
          - {column: warehouses.created_with, go_type: {import: *stock, type: WarehouseSettings}}
          - {column: reservations.state, go_type: {import: *stock, type: State}}
          - {column: lots.contents, go_type: {import: *stock, type: Contents, pointer: true}}
          - {column: lots.block, go_type: {import: *stock, type: Block, pointer: true}}
          - {column: transfers.holdings, go_type: {import: *stock, type: Holding, slice: true}}
          - {column: traffic.counts, go_type: github.com/tallyport/tallyport/services/inventory/internal/traffic.Counts}

  # SKU mapping
  - queries: [services/skumapping/internal/store]
    schema: services/skumapping/internal/store/migrations
    database: {uri: "${SQLC_SERVER}/sku_mapping"}
    engine: postgresql
    gen:
      go:
        <<: *go
        out: services/skumapping/internal/store/sqlc
        rename: {skus: SKUs, folded_skus: FoldedSKUs, platform_ids: PlatformIDs}
        overrides:
          - {column: "*.channel_id", go_type: {import: &catalog github.com/tallyport/tallyport/services/skumapping/internal/catalog, type: ChannelID}}
          - {column: "*.user_channel_id", go_type: {import: *catalog, type: ChannelID}}
          - {column: "*.warehouse_id", go_type: {import: *catalog, type: WarehouseID}}
          - {column: "*.revision", go_type: {import: *catalog, type: Revision}}
          - {column: "*.components", go_type: {import: *catalog, type: Component, slice: true}}
          - {column: "*.promotions", go_type: {import: *catalog, type: Promotion, slice: true}}
          - {column: "*.platform_ids", go_type: {import: *catalog, type: PlatformIDs, pointer: true}}
          - {column: "*.sku", go_type: github.com/tallyport/tallyport/pkg/sku.Master}
          - {column: "*.listing_sku", go_type: github.com/tallyport/tallyport/pkg/sku.Listing}
          - {column: "*.gtin", go_type: {import: github.com/tallyport/tallyport/pkg/sku, type: GTIN, pointer: true}}
          - {column: item_codes.code, go_type: github.com/tallyport/tallyport/pkg/sku.Master}
          - {column: products.size, go_type: {import: *catalog, type: Size, pointer: true}}
          - {column: products.hs_code, go_type: {type: string, pointer: true}}
          - {column: products.weight_grams, go_type: {type: int64, pointer: true}}
          - {column: products.declared_value, go_type: {import: github.com/tallyport/tallyport/pkg/money, type: Money, pointer: true}}
          - {column: products.warehouses, go_type: {import: *catalog, type: WarehouseItem, slice: true}}
          - {column: rule_sets.rules, go_type: {import: *catalog, type: Rule, slice: true}}

  # Dispatch
  - queries: [services/dispatch/internal/store]
    schema: services/dispatch/internal/store/migrations
    database: {uri: "${SQLC_SERVER}/dispatch"}
    engine: postgresql
    gen:
      go:
        <<: *go
        out: services/dispatch/internal/store/sqlc
        overrides:
          - {column: tasks.id, go_type: &task-id {import: &task github.com/tallyport/tallyport/services/dispatch/internal/task, type: ID}}
          - {column: history.task_id, go_type: *task-id}
          - {column: sites.id, go_type: &site-id {import: *task, type: SiteID}}
          - {column: "*.site_id", go_type: *site-id}
          - {column: riders.id, go_type: &rider-id {import: *task, type: RiderID}}
          - {column: "*.*rider_id", go_type: *rider-id}
          - {column: tasks.handed_back_by, go_type: *rider-id}
          - {column: "*.revision", go_type: github.com/tallyport/tallyport/pkg/etag.Revision}
          - {column: tasks.state, go_type: {import: *task, type: State}}
          - {column: tasks.version, go_type: {import: *task, type: Version}}
          - {column: tasks.warehouse_id, go_type: {import: *task, type: WarehouseID}}
          - {column: tasks.shipped_as, go_type: {import: *task, type: AttemptID}}
          - {column: tasks.shipped_from, go_type: {import: *task, type: WarehouseID, slice: true}}
          - {column: tasks.pending, go_type: {import: *task, type: Attempt, pointer: true}}
          - {column: history.request_id, go_type: {import: *task, type: RequestID}}
          - {column: history.entry, go_type: {import: *task, type: Entry}}

  # Channel sync
  - queries: [services/channelsync/internal/store]
    schema: services/channelsync/internal/store/migrations
    database: {uri: "${SQLC_SERVER}/channel_sync"}
    engine: postgresql
    gen:
      go:
        <<: *go
        out: services/channelsync/internal/store/sqlc
        overrides:
          - {column: "*.channel_id", go_type: {import: &channel-listing github.com/tallyport/tallyport/services/channelsync/internal/listing, type: ChannelID}}
          - {column: connections.token_health, go_type: {import: &platform github.com/tallyport/tallyport/services/channelsync/internal/platform, type: Health}}
          - {column: connections.poll, go_type: {import: *platform, type: Poll}}
          - {column: listings.listing_sku, go_type: github.com/tallyport/tallyport/pkg/sku.Listing}
          - {column: listings.ids, go_type: {import: *channel-listing, type: Items}}
          - {column: listings.figures, go_type: {import: *channel-listing, type: Figure, slice: true}}
          - {column: listings.parts, go_type: {import: *channel-listing, type: Parts}}
          - {column: listings.shares, go_type: {import: *channel-listing, type: Share, slice: true}}
          - {column: recent_sales.listing_sku, go_type: github.com/tallyport/tallyport/pkg/sku.Listing}
          - {column: listings.slots, go_type: {import: *channel-listing, type: Slot, slice: true}}
          - {column: listings.change, go_type: {import: *channel-listing, type: Change}}
          - {column: catalogues.progress, go_type: {import: &channel-catalogue github.com/tallyport/tallyport/services/channelsync/internal/catalogue, type: Progress}}
          - {column: offers.offer, go_type: {import: *channel-catalogue, type: Offer}}
          - {column: reviews.listing_sku, go_type: github.com/tallyport/tallyport/pkg/sku.Listing}
          - {column: listings.priority, go_type: {import: *channel-listing, type: Priority}}
          - {column: orders.order_id, go_type: {import: &channel-order github.com/tallyport/tallyport/services/channelsync/internal/order, type: ID}}
          - {column: orders.snapshot, go_type: {import: *channel-order, type: Snapshot}}
          - {column: orders.unreported, go_type: {import: *channel-order, type: Event, slice: true}}
          - {column: orders.unmapped, go_type: {import: github.com/tallyport/tallyport/pkg/sku, type: Listing, slice: true}}
          - {column: platform_stock.stock, go_type: {import: &fulfilled github.com/tallyport/tallyport/services/channelsync/internal/fulfilled, type: Stock}}
          - {column: platform_stock.sales, go_type: {import: *fulfilled, type: Sales}}
          - {column: return_polls.poll, go_type: {import: *platform, type: ReturnPoll}}
          - {column: awaited_returns.order_id, go_type: {import: *channel-order, type: ID}}
          - {column: awaited_returns.return_id, go_type: {import: *channel-order, type: ReturnID}}
          - {column: cursors.sequence, go_type: {type: int64, pointer: true}}

  # Reconciliation
  - queries: [services/reconciliation/internal/store]
    schema: services/reconciliation/internal/store/migrations
    database: {uri: "${SQLC_SERVER}/reconciliation"}
    engine: postgresql
    gen:
      go:
        <<: *go
        out: services/reconciliation/internal/store/sqlc
        rename: {ids: IDs, skus: SKUs, listing_skus: ListingSKUs, channel_ids: ChannelIDs, order_ids: OrderIDs, event_ids: EventIDs}
        overrides:
          - column: "*.channel_id"
            go_type: {import: &finding github.com/tallyport/tallyport/services/reconciliation/internal/finding, type: ChannelID}
          - {column: channels.id, go_type: {import: *finding, type: ChannelID}}
          - {column: "*.order_id", go_type: {import: *finding, type: OrderID}}
          - {column: findings.finding, go_type: {import: *finding, type: Finding}}
          - {column: findings.kind, go_type: {import: *finding, type: Kind}}
          - {column: findings.state, go_type: {import: *finding, type: State}}
          - column: orders.joined
            go_type: {import: &order github.com/tallyport/tallyport/services/reconciliation/internal/order, type: Order}
          - {column: sources.id, go_type: {import: *order, type: SourceID}}
          - {column: "*.source_id", go_type: {import: *order, type: SourceID}}
          - {column: streams.stream, go_type: {import: *order, type: Stream}}
          - {column: tickets.ticket, go_type: github.com/tallyport/tallyport/services/reconciliation/internal/remedy.Ticket}
          - {column: minutes.measured, go_type: github.com/tallyport/tallyport/services/reconciliation/internal/anomaly.Minute}
          - {column: minutes.score, go_type: {type: float64, pointer: true}}
          - {column: models.model, go_type: github.com/tallyport/tallyport/services/reconciliation/internal/anomaly.Model}
          - {column: prices.sku, go_type: github.com/tallyport/tallyport/pkg/sku.Master}
          - {column: prices.listing_sku, go_type: github.com/tallyport/tallyport/pkg/sku.Listing}
          - {column: "*.revision", go_type: github.com/tallyport/tallyport/pkg/etag.Revision}

  # Reporting
  - queries: [services/reporting/internal/store]
    schema: services/reporting/internal/store/migrations
    database: {uri: "${SQLC_SERVER}/reporting"}
    engine: postgresql
    gen:
      go:
        <<: *go
        out: services/reporting/internal/store/sqlc
        overrides:
          - {column: shelves.coming, go_type: &holdings {import: github.com/tallyport/tallyport/services/reporting/internal/replenishment, type: Holdings}}
          - {column: shelves.drafts, go_type: *holdings}
          - {column: prices.price, go_type: github.com/tallyport/tallyport/pkg/money.Price}
          - {column: opening_costs.price, go_type: github.com/tallyport/tallyport/pkg/money.Price}

  # Transfer
  - queries: [services/transfer/internal/store]
    schema: services/transfer/internal/store/migrations
    database: {uri: "${SQLC_SERVER}/transfer"}
    engine: postgresql
    gen:
      go:
        <<: *go
        out: services/transfer/internal/store/sqlc
        overrides:
          - {column: transfers.id, go_type: &transfer-id github.com/tallyport/tallyport/services/transfer/internal/transfer.ID}
          - {column: "*.transfer_id", go_type: *transfer-id}
          - {column: "*.sku", go_type: github.com/tallyport/tallyport/pkg/sku.Master}
          - {column: transfers.head, go_type: github.com/tallyport/tallyport/services/transfer/internal/transfer.Head}
          - column: transfers.lines
            go_type: {import: &transfer github.com/tallyport/tallyport/services/transfer/internal/transfer, type: Line, slice: true}
          - {column: carrier_events.key, go_type: {import: &carrier github.com/tallyport/tallyport/services/transfer/internal/carrier, type: Key}}
          - {column: carrier_events.event, go_type: {import: *carrier, type: Event}}
          - {column: carrier_events.caller, go_type: github.com/tallyport/tallyport/pkg/caller.ID}
          - {column: timeline.entry, go_type: {import: *transfer, type: Entry}}
          - {column: charges.id, go_type: {import: &cost github.com/tallyport/tallyport/services/transfer/internal/cost, type: ChargeID}}
          - {column: charges.body, go_type: {import: *cost, type: Charge}}
          - {column: opening_costs.body, go_type: {import: *cost, type: Opening}}
          - {column: cartons.carton_id, go_type: {import: *transfer, type: CartonID}}
          - {column: cartons.packed_lots, go_type: {import: *transfer, type: Lots}}
          - {column: cartons.scanned_lots, go_type: {import: *transfer, type: CountedLots, pointer: true}}
          - {column: attempts.id, go_type: {import: *transfer, type: AttemptID}}
          - {column: attempts.request_id, go_type: {import: *transfer, type: RequestID}}
          - {column: attempts.step, go_type: {import: *transfer, type: Step}}
          - {column: attempts.request, go_type: {import: *transfer, type: Request, pointer: true}}
          - {column: attempts.plan, go_type: {import: *transfer, type: Plan, pointer: true}}
          - {column: attempts.outcome, go_type: {import: *transfer, type: Outcome, pointer: true}}
          - {column: purchase_orders.id, go_type: {import: &purchase github.com/tallyport/tallyport/services/transfer/internal/purchase, type: ID}}
          - {column: "*.purchase_order_id", go_type: {import: *purchase, type: ID}}
          - {column: purchase_orders.body, go_type: {import: *purchase, type: Order}}
          - {column: purchase_timeline.entry, go_type: {import: *purchase, type: Entry}}
          - {column: purchase_attempts.id, go_type: {import: *transfer, type: AttemptID}}
          - {column: purchase_attempts.step, go_type: {import: *purchase, type: Step}}
          - {column: purchase_attempts.plan, go_type: {import: *purchase, type: Plan, pointer: true}}
          - {column: purchase_attempts.refusal, go_type: {import: github.com/tallyport/tallyport/pkg/apierr, type: Told, pointer: true}}
