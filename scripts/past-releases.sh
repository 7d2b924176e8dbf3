#!/usr/bin/env bash
# list          prints the commits of past-releases.txt, and fails unless this clone has them all.
# build COMMIT  prints the path of that commit's binary, which is built once and kept in .tools/.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
  echo "past releases: $*" >&2
  exit 1
}

list() {
  local commits commit
  commits=$(grep -Ev '^(#|$)' scripts/past-releases.txt) || fail "scripts/past-releases.txt names no commit"
  for commit in $commits; do
    [[ $commit =~ ^[0-9a-f]{40}$ ]] || fail "$commit in scripts/past-releases.txt is not a full commit hash"
    git cat-file -e "$commit^{commit}" 2>/dev/null ||
      fail "the released commit $commit is not here: work in a git clone, and run 'git fetch --unshallow' if it is shallow"
  done
  echo "$commits"
}

build() {
  local commit=$1 kept=$PWD/.tools/releases/$1
  if [ ! -x "$kept/tallyport" ]; then
    mkdir -p "$kept"
    source=$(mktemp -d)
    unfinished=$kept/unfinished.$$
    trap 'rm -rf "$source" "$unfinished"' EXIT
    git archive "$commit" | tar -x -C "$source"
    # With the caller's GOFLAGS and the commit's go.work, the dependencies are those that `make test`
    # has compiled already. Tallyport's own packages are not, and compile sooner without inlining.
    go build -C "$source" -buildvcs=false -ldflags='-s -w' -gcflags='github.com/tallyport/tallyport/...=-l -dwarf=false' \
      -o "$unfinished" ./cmd/tallyport
    mv "$unfinished" "$kept/tallyport"
  fi
  echo "$kept/tallyport"
}

case "${1:-} $#" in
  "list 1") list ;;
  "build 2") build "$2" ;;
  *) fail "usage: $0 list | build COMMIT" ;;
esac
