#!/usr/bin/env bash
# Fails if the contracts break those of the given git revision.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ $# -eq 0 ]; then
  echo "no release is tagged, so there is no contract to keep yet"
  exit 0
fi

released=$(mktemp -d)
trap 'rm -rf "$released"' EXIT
git archive "$1" buf.yaml proto | tar -x -C "$released"
mkdir "$released/.tools"
cp -R .tools/proto "$released/.tools/"
buf breaking --against "$released"
