#!/usr/bin/env bash
# Fails if the contracts break those of a past release.
set -euo pipefail
cd "$(dirname "$0")/.."

commits=$(scripts/past-releases.sh list)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for commit in $commits; do
  mkdir -p "$scratch/$commit/.tools"
  git archive "$commit" buf.yaml proto | tar -x -C "$scratch/$commit"
  cp -R .tools/proto "$scratch/$commit/.tools/"
  buf breaking --against "$scratch/$commit" || {
    echo "the contracts break those of the release $commit" >&2
    exit 1
  }
done
