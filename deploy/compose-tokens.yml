# Makes the stack of docker-compose.yml ask for tokens: see docs/deployment.md.
x-guarded: &guarded
  environment:
    TALLYPORT_TOKEN_KEYS: /etc/tallyport/tokens/token.pub
    TALLYPORT_SERVICE_TOKEN_FILE: /etc/tallyport/tokens/service
  volumes:
    # The folder and not its files, so that one which an editor replaces is seen too.
    - ./tokens:/etc/tallyport/tokens:ro

services:
  inventory: *guarded
  sku-mapping: *guarded
  dispatch: *guarded
  transfer: *guarded
  reconciliation: *guarded
  channel-sync: *guarded
  reporting: *guarded
  console: *guarded
