#!/usr/bin/env bash
# Writes the API and settings references into a folder. make generate and make lint run it.
set -euo pipefail

mkdir -p "$1"
rm -f "$1"/*.md
buf build --output - | go run ./test/tools/apidoc "$1"
go run ./cmd/tallyport reference >"$1/settings.md"
