# The scrape job's name must start with tallyport. Each runbook is a section of docs/operations.md.
groups:
  - name: tallyport-servers
    rules:
      - alert: TallyportReplicaDown
        expr: up{job=~"tallyport.*"} == 0 or absent(up{job=~"tallyport.*"})
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped"
          runbook: docs/operations.md#a-replica-is-down
      - alert: TallyportDatabaseDown
        expr: max by (database) (tallyport_database_up) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No replica reaches the database {{ $labels.database }}"
          runbook: docs/operations.md#a-database-is-down
      # A full or read-only database answers scrapes, and a service that is not ready has no calls to fail.
      - alert: TallyportNotReady
        expr: max by (grpc_service) (tallyport_ready) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "No replica of {{ $labels.grpc_service }} is ready"
          runbook: docs/operations.md#a-service-is-not-ready
      - alert: TallyportTemporalDown
        expr: max by (task_queue) (tallyport_temporal_up) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No worker of {{ $labels.task_queue }} reaches Temporal"
          runbook: docs/operations.md#temporal-is-down
      - alert: TallyportRedisBypassed
        expr: tallyport_inventory_gate_up == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} reserves without Redis"
          runbook: docs/operations.md#redis-is-bypassed
      - alert: TallyportKeyFileBroken
        expr: tallyport_key_file_broken == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The key file of {{ $labels.instance }} cannot be read, or has lost revocations"
          runbook: docs/operations.md#the-key-file-is-broken

  - name: tallyport-calls
    rules:
      # Streams are left out: each ends with UNAVAILABLE when its replica stops.
      - alert: TallyportCallsFailing
        expr: |
          sum by (method) (rate(tallyport_call_duration_seconds_count{code=~"Internal|Unavailable|DeadlineExceeded", method!~".*/Watch.*"}[5m]))
            / sum by (method) (rate(tallyport_call_duration_seconds_count[5m])) > 0.01
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value | humanizePercentage }} of {{ $labels.method }} fail"
          runbook: docs/operations.md#calls-fail
      - alert: TallyportSheddingLoad
        expr: sum by (method) (rate(tallyport_call_duration_seconds_count{code="ResourceExhausted"}[1m])) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.method }} is turned away by a limit"
          runbook: docs/operations.md#calls-are-slow-or-turned-away
      - alert: TallyportReservingSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(tallyport_call_duration_seconds_bucket{method=~".*/Reserve"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One reservation in 100 takes {{ $value | humanizeDuration }} or more"
          runbook: docs/operations.md#calls-are-slow-or-turned-away
      - alert: TallyportFeedBehind
        expr: max by (feed, consumer) (tallyport_feed_cursor) < on (feed) group_left () max by (feed) (tallyport_feed_head offset 2m)
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.consumer }} is more than 2 minutes behind the feed of {{ $labels.feed }}"
          runbook: docs/operations.md#a-feed-is-behind

  - name: tallyport-stock
    rules:
      - alert: TallyportShortfall
        expr: max(tallyport_inventory_shortfall_units) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} units are reserved and not on a shelf"
          runbook: docs/operations.md#a-shortfall
      - alert: TallyportBooksDisagree
        expr: max by (kind) (tallyport_reconciliation_open_findings{kind=~"ledger_mismatch|transit_mismatch"}) > 0
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} findings of {{ $labels.kind }}"
          runbook: docs/operations.md#the-books-disagree
      - alert: TallyportPaymentUnreadable
        expr: max(tallyport_reconciliation_open_findings{kind="payment_unreadable"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} findings of payment or refund events that could not be read"
          runbook: docs/operations.md#a-payment-could-not-be-read
      - alert: TallyportTicketsWaiting
        expr: max by (state) (tallyport_reconciliation_open_tickets{state!="needs_review"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} tickets are in {{ $labels.state }}"
          runbook: docs/operations.md#tickets-wait
      - alert: TallyportBreakerTripped
        expr: max(tallyport_reconciliation_breaker_tripped) == 1
        labels: {severity: critical}
        annotations:
          summary: Refunds have passed their hourly limit, and wait for approval
          runbook: docs/operations.md#tickets-wait
      - alert: TallyportTransferStuck
        expr: max(tallyport_transfer_stuck) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} transfers are past their deadline"
          runbook: docs/operations.md#a-transfer-is-stuck
      - alert: TallyportPurchaseOrderStuck
        expr: max(tallyport_purchase_orders_stuck) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} purchase orders are past their ETA"
          runbook: docs/operations.md#a-purchase-order-is-stuck

  # Orders do not wait for reporting, so neither of these is critical.
  - name: tallyport-reports
    rules:
      - alert: TallyportReportingFails
        expr: max(tallyport_reporting_failing) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Reporting cannot read the ledger or the costs, so reports are refused
          runbook: docs/operations.md#reporting-is-behind
      # Under a rush of orders it falls behind on purpose.
      - alert: TallyportReportingBehind
        expr: max(tallyport_reporting_lag_seconds) > 3600 unless max(tallyport_reporting_failing) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Reporting and its SQL views are {{ $value | humanizeDuration }} behind"
          runbook: docs/operations.md#reporting-is-behind

  - name: tallyport-channels
    rules:
      - alert: TallyportChannelFiguresBehind
        expr: max by (channel) (tallyport_channel_oldest_unsent_seconds) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.channel }} has not been told of a change for {{ $value | humanizeDuration }}"
          runbook: docs/operations.md#a-channel-is-behind
      - alert: TallyportChannelOrdersBehind
        expr: max by (channel) (tallyport_channel_order_lag_seconds) > 900
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The orders of {{ $labels.channel }} are {{ $value | humanizeDuration }} behind"
          runbook: docs/operations.md#a-channel-is-behind
      - alert: TallyportChannelOrdersWaiting
        expr: max by (channel) (tallyport_channel_waiting_orders) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} orders of {{ $labels.channel }} are sold and not fully reserved"
          runbook: docs/operations.md#a-channel-is-behind
      - alert: TallyportChannelExposed
        expr: max by (channel) (tallyport_channel_exposed_units) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "A promotion on {{ $labels.channel }} keeps {{ $value }} units on sale that are not in stock"
          runbook: docs/operations.md#a-channel-is-behind
      # 3 and 4 are TOKEN_HEALTH_REFRESH_FAILING and TOKEN_HEALTH_REFUSED.
      - alert: TallyportChannelCredentials
        expr: max by (channel) (tallyport_channel_token_health) >= 3
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The credentials of {{ $labels.channel }} do not work"
          runbook: docs/operations.md#a-channel-is-behind
      # A refresh token gets less notice, since Shopee's never has more than 30 days left.
      - alert: TallyportChannelAccessRunsOut
        expr: min by (channel, kind) (tallyport_channel_access_left_seconds{kind!="refresh_token"} < 30 * 86400 or tallyport_channel_access_left_seconds < 14 * 86400)
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.kind }} of {{ $labels.channel }} runs out in {{ $value | humanizeDuration }}"
          runbook: docs/operations.md#access-to-a-platform-runs-out
