#!/usr/bin/env bash
# Installs PostgreSQL, Redis and Temporal into .tools/, and in a checkout the tools that the Makefile
# needs. With "test" or "lint" it insists on the tools for that, and "test" adds PgBouncer.
set -euo pipefail
cd "$(dirname "$0")/.."

packages="postgresql=18.6 redis-server=8.8.0 temporalio-cli=1.7.0 grpcurl=1.9.3"
[ ! -f go.mod ] || packages+=" buf=1.66.0 golangci-lint=2.12.2 docker-compose=5.5.1 kustomize=5.8.1"
tools=$PWD/.tools
export PATH=$tools/env/bin:$tools/bin:$PATH
mkdir -p "$tools"

have() { command -v "$1" >/dev/null; }
say() { echo "setup: $*" >&2; }
is_root() { [ "$(id -u)" = 0 ]; }

have go || [ ! -f go.mod ] || { say "install Go 1.26 or newer from https://go.dev/dl, then run this again"; exit 1; }

others_can_enter() {
  [ -n "$(find "$1" -maxdepth 0 -perm -001)" ] && { [ "$1" = / ] || others_can_enter "$(dirname "$1")"; }
}

# make_room NAME prints where to install what .tools/NAME is to hold. Root runs PostgreSQL and PgBouncer
# as nobody, who must be able to reach their programs.
make_room() {
  local prefix=$tools/$1 outside
  rm -rf "$prefix"
  if is_root && ! others_can_enter "$(cd "$tools" && pwd -P)"; then
    outside=$(mktemp -d /var/tmp/tallyport-tools.XXXXXX)
    chmod 755 "$outside"
    ln -s "$outside/$1" "$prefix"
    prefix=$outside/$1
  fi
  echo "$prefix"
}

from_conda() {
  local conda=$1 prefix=$tools/env stamp="$packages $tools"
  [ "$(cat "$prefix/.installed" 2>/dev/null)" = "$stamp" ] && return 0
  prefix=$(make_room env)
  say "installing $packages from conda-forge into $prefix"
  # shellcheck disable=SC2086 # one word for each package
  if (umask 022 && "$conda" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge $packages >&2); then
    echo "$stamp" >"$prefix/.installed"
  else
    rm -rf "$prefix" "$tools/env"
    return 1
  fi
}

have_postgres() {
  have initdb || compgen -G '/usr/lib/postgresql/*/bin/initdb' >/dev/null ||
    compgen -G '/opt/homebrew/opt/postgresql@*/bin/initdb' >/dev/null ||
    compgen -G '/usr/local/opt/postgresql@*/bin/initdb' >/dev/null
}

# from_system APT_PACKAGE BREW_FORMULA
from_system() {
  local sudo=""
  is_root || sudo="sudo -n"
  if have brew; then
    brew install "$2"
  elif have apt-get && $sudo true 2>/dev/null; then
    $sudo apt-get update -qq && $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$1"
  else
    return 1
  fi >&2
}

have_compose() { [[ $(docker-compose version --short 2>/dev/null) =~ ^v?[2-9] ]]; }

# Docker has Compose as a plug-in, under another name.
from_docker() {
  docker compose version &>/dev/null && mkdir -p "$tools/bin" &&
    printf '#!/bin/sh\nexec docker compose "$@"\n' >"$tools/bin/docker-compose" && chmod +x "$tools/bin/docker-compose"
}

missing=()

# from_go PROGRAM PACKAGE
from_go() {
  have "$1" && return 0
  have go && say "building $1, which can take a few minutes" && GOWORK=off GOBIN=$tools/bin go install "$2" || missing+=("$1: go install $2")
}

# Installing Debian's PgBouncer would start it as a service, so it is only unpacked, with the libraries
# that the machine lacks. That needs no root either.
unpack_pgbouncer() (
  umask 022
  prefix=$(make_room pgbouncer)
  mkdir -p "$prefix" "$tools/bin" && cd "$prefix" || return 1
  libraries=$(apt-get install --simulate --no-install-recommends pgbouncer | awk '$1 == "Inst" && $2 ~ /^lib/ { print $2 }')
  # shellcheck disable=SC2086 # one word for each package
  apt-get download -qq -o APT::Sandbox::User="$(id -un)" pgbouncer $libraries || return 1
  for package in *.deb; do
    dpkg-deb --extract "$package" . && rm "$package" || return 1
  done
  folders=$(find "$prefix" -name 'lib*.so*' -printf '%h\n' | sort -u | paste -sd:)
  printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "$folders" "$prefix/usr/sbin/pgbouncer" >pgbouncer
  chmod +x pgbouncer && ./pgbouncer --version >/dev/null && ln -sf "$prefix/pgbouncer" "$tools/bin/pgbouncer"
)

install_pgbouncer() {
  if have brew; then
    brew install pgbouncer
  elif have apt-get; then
    say "unpacking pgbouncer into $tools"
    unpack_pgbouncer 2>/dev/null || { is_root && apt-get update -qq && unpack_pgbouncer; }
  else
    return 1
  fi >&2
}

finish() {
  [ ${#missing[@]} -gt 0 ] || exit 0
  say "install these and run this again (micromamba gets all but PgBouncer):"
  printf '  %s\n' "${missing[@]}" >&2
  exit 1
}

if [ "${1:-}" = test ]; then
  have pgbouncer || install_pgbouncer || missing+=("PgBouncer on PATH: after sudo apt-get update, this script gets it")
fi

for conda in micromamba mamba conda; do
  if have "$conda"; then
    from_conda "$conda" && finish
    say "$conda could not install them; trying without it"
    break
  fi
done

have_postgres || from_system postgresql postgresql@18 ||
  missing+=("PostgreSQL 15 or newer: sudo apt-get install postgresql, or brew install postgresql@18")
have redis-server || from_system redis-server redis ||
  missing+=("Redis 7 or newer: sudo apt-get install redis-server, or brew install redis")
have temporal || ! have brew || brew install temporal >&2 || true
from_go temporal github.com/temporalio/cli/cmd/temporal@v1.5.1
! have go || from_go grpcurl github.com/fullstorydev/grpcurl/cmd/grpcurl@v1.9.3
if [ "${1:-}" = test ]; then
  from_go kustomize sigs.k8s.io/kustomize/kustomize/v5@v5.8.1
  have_compose || from_docker || { have brew && brew install docker-compose >&2; } ||
    missing+=("Docker Compose 2 or newer, which needs no engine here: https://docs.docker.com/compose/install")
fi
if [ "${1:-}" = lint ]; then
  from_go buf github.com/bufbuild/buf/cmd/buf@v1.66.0
  from_go golangci-lint github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
fi

finish
