#!/usr/bin/env bash
# Runs each fuzz target whose name matches $2 for the time $1. Go fuzzes one target at a time.
set -euo pipefail
cd "$(dirname "$0")/.."

failed=0
while IFS=: read -r file target; do
  echo "== $target in $(dirname "$file")"
  # Left alone, Go spends up to a minute on shrinking each input that it merely finds interesting.
  go test "./$(dirname "$file")" -run '^$' -fuzz "^$target\$" -fuzztime "$1" -fuzzminimizetime 20x | tail -n 20 || failed=1
done < <(grep -rEo --include='*_test.go' '^func Fuzz\w+' cmd pkg services | sed 's/:func /:/' | grep -E "${2:-.}" | sort)
exit $failed
