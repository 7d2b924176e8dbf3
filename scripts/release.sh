#!/usr/bin/env bash
# release.sh dist VERSION OS/ARCH...   writes an archive for each platform, and their checksums, to dist/
# release.sh install VERSION PREFIX    puts the same files in PREFIX/lib/tallyport, linked from PREFIX/bin
set -euo pipefail
cd "$(dirname "$0")/.."
umask 022
action=$1 version=$2
shift 2

# stage FOLDER
stage() {
  mkdir -p "$1/bin" "$1/scripts"
  CGO_ENABLED=0 GOWORK=off go build -trimpath -ldflags "-s -X main.version=$version" -o "$1/bin/tallyport" ./cmd/tallyport
  cp scripts/setup.sh "$1/scripts"
  rm -rf "$1/docs" "$1/deploy" "$1/proto"
  cp -R ./*.md docs deploy proto "$1"
}

case $action in
dist)
  rm -rf dist
  for platform in "$@"; do
    name=tallyport-$version-${platform/\//-}
    GOOS=${platform%/*} GOARCH=${platform#*/} stage "dist/$name"
    tar -czf "dist/$name.tar.gz" -C dist "$name"
    rm -r "dist/$name"
    echo "dist/$name.tar.gz"
  done
  cd dist
  if command -v sha256sum >/dev/null; then sha256sum -- *.tar.gz; else shasum -a 256 -- *.tar.gz; fi >SHA256SUMS
  ;;
install)
  stage "$1/lib/tallyport"
  mkdir -p "$1/bin"
  ln -sf ../lib/tallyport/bin/tallyport "$1/bin/tallyport"
  echo "installed $1/bin/tallyport"
  "$1/lib/tallyport/scripts/setup.sh" || echo "Without those, all but 'tallyport demo' and 'tallyport dev' still works." >&2
  ;;
esac
