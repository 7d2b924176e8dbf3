-- One database for each service. Each service creates its own tables when it starts.
CREATE DATABASE sku_mapping;
CREATE DATABASE inventory;
CREATE DATABASE dispatch;
CREATE DATABASE transfer;
CREATE DATABASE reconciliation;
CREATE DATABASE channel_sync;
