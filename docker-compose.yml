# A trial stack with each service in its own container. Calls are not authenticated, so the ports
# are published on loopback only. deploy/compose-tokens.yml adds tokens, and their revocation.
name: tallyport

x-often: &often
  interval: 5s
  timeout: 5s
  start_period: 1m

x-service: &service
  build: {context: ., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  # Calls in flight get 10 s.
  stop_grace_period: 15s
  depends_on:
    databases: {condition: service_completed_successfully}
  healthcheck:
    <<: *often
    test: [CMD, /tallyport, health]

x-settings: &settings
  TALLYPORT_LISTEN: ":7070"
  TALLYPORT_METRICS_LISTEN: ":9464"
  TALLYPORT_INSECURE: "true"
  PGUSER: tallyport
  PGPASSWORD: ${POSTGRES_PASSWORD:-tallyport}

services:
  inventory:
    <<: *service
    command: [serve, inventory]
    ports: ["127.0.0.1:7070:7070"]
    environment:
      <<: *settings
      TALLYPORT_INVENTORY_DATABASE_URL: postgres://postgres/inventory
      TALLYPORT_REDIS_URL: redis://redis:6379
      TALLYPORT_SKU_MAPPING_ADDRESS: sku-mapping:7070

  sku-mapping:
    <<: *service
    command: [serve, sku-mapping]
    ports: ["127.0.0.1:7071:7070"]
    environment:
      <<: *settings
      TALLYPORT_SKU_MAPPING_DATABASE_URL: postgres://postgres/sku_mapping

  dispatch:
    <<: *service
    command: [serve, dispatch]
    ports: ["127.0.0.1:7072:7070"]
    environment:
      <<: *settings
      TALLYPORT_DISPATCH_DATABASE_URL: postgres://postgres/dispatch
      TALLYPORT_INVENTORY_ADDRESS: inventory:7070

  transfer:
    <<: *service
    command: [serve, transfer]
    ports: ["127.0.0.1:7073:7070", "127.0.0.1:7081:7081"]
    environment:
      <<: *settings
      TALLYPORT_TRANSFER_DATABASE_URL: postgres://postgres/transfer
      TALLYPORT_REPORTING_CURRENCY: ${REPORTING_CURRENCY:-USD}
      TALLYPORT_CARRIER_WEBHOOK_LISTEN: ":7081"
      TALLYPORT_CARRIER_WEBHOOK_SECRET: ${CARRIER_WEBHOOK_SECRET:-}
      TALLYPORT_SKU_MAPPING_ADDRESS: sku-mapping:7070
      TALLYPORT_INVENTORY_ADDRESS: inventory:7070
      TALLYPORT_DISPATCH_ADDRESS: dispatch:7070
      TALLYPORT_TEMPORAL_ADDRESS: temporal:7233

  reconciliation:
    <<: *service
    command: [serve, reconciliation]
    ports: ["127.0.0.1:7074:7070"]
    environment:
      <<: *settings
      TALLYPORT_RECONCILIATION_DATABASE_URL: postgres://postgres/reconciliation
      TALLYPORT_SKU_MAPPING_ADDRESS: sku-mapping:7070
      TALLYPORT_INVENTORY_ADDRESS: inventory:7070
      TALLYPORT_TRANSFER_ADDRESS: transfer:7070
      TALLYPORT_TEMPORAL_ADDRESS: temporal:7233

  channel-sync:
    <<: *service
    command: [serve, channel-sync]
    ports: ["127.0.0.1:7075:7070"]
    environment:
      <<: *settings
      TALLYPORT_CHANNEL_SYNC_DATABASE_URL: postgres://postgres/channel_sync
      TALLYPORT_CHANNEL_SYNC_KEYS: ${CHANNEL_SYNC_KEYS:?set it to the output of openssl rand -base64 32, and keep it}
      TALLYPORT_SKU_MAPPING_ADDRESS: sku-mapping:7070
      TALLYPORT_INVENTORY_ADDRESS: inventory:7070
      TALLYPORT_RECONCILIATION_ADDRESS: reconciliation:7070

  reporting:
    <<: *service
    command: [serve, reporting]
    ports: ["127.0.0.1:7076:7070"]
    environment:
      <<: *settings
      TALLYPORT_REPORTING_DATABASE_URL: postgres://postgres/reporting
      TALLYPORT_REPORTING_CURRENCY: ${REPORTING_CURRENCY:-USD}
      TALLYPORT_REPORTING_TIMEZONE: ${REPORTING_TIMEZONE:-UTC}
      TALLYPORT_SKU_MAPPING_ADDRESS: sku-mapping:7070
      TALLYPORT_INVENTORY_ADDRESS: inventory:7070
      TALLYPORT_TRANSFER_ADDRESS: transfer:7070

  console:
    <<: *service
    command: [serve, console]
    ports: ["127.0.0.1:7080:7080"]
    environment:
      <<: *settings
      TALLYPORT_CONSOLE_LISTEN: ":7080"
      TALLYPORT_TEMPORAL_UI_URL: http://localhost:8233/namespaces/default
      TALLYPORT_SKU_MAPPING_ADDRESS: sku-mapping:7070
      TALLYPORT_INVENTORY_ADDRESS: inventory:7070
      TALLYPORT_DISPATCH_ADDRESS: dispatch:7070
      TALLYPORT_TRANSFER_ADDRESS: transfer:7070
      TALLYPORT_RECONCILIATION_ADDRESS: reconciliation:7070
      TALLYPORT_CHANNEL_SYNC_ADDRESS: channel-sync:7070

  # Temporal's development server, with its UI.
  temporal:
    image: temporalio/temporal:1.7.0
    command: [server, start-dev, --ip, 0.0.0.0, --db-filename, /home/temporal/temporal.db, --sqlite-pragma, journal_mode=WAL]
    ports: ["127.0.0.1:8233:8233"]
    volumes: [temporal:/home/temporal]
    restart: unless-stopped
    healthcheck:
      <<: *often
      test: [CMD, temporal, operator, cluster, health, --address, "127.0.0.1:7233"]

  postgres:
    image: postgres:18
    environment:
      POSTGRES_USER: tallyport
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-tallyport}
    volumes: [postgres:/var/lib/postgresql]
    restart: unless-stopped
    healthcheck:
      <<: *often
      # Over TCP, which the image's first-run server does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tallyport]

  # Makes the databases that are missing, and exits. The image's own scripts would run only on an
  # empty volume, and so miss the database of a service that a later release adds.
  databases:
    image: postgres:18
    command: [psql, --set, ON_ERROR_STOP=1, --file, /databases.sql, "postgres://postgres/postgres"]
    environment:
      PGUSER: tallyport
      PGPASSWORD: ${POSTGRES_PASSWORD:-tallyport}
    volumes: ["./deploy/databases.sql:/databases.sql:ro"]
    depends_on:
      postgres: {condition: service_healthy}

  redis:
    image: redis:8
    command: [redis-server, --save, ""]
    restart: unless-stopped
    healthcheck:
      <<: *often
      test: [CMD, redis-cli, ping]

volumes:
  postgres:
  temporal:
