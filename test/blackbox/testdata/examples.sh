# The shell in which a page's examples run. They can call only the programs that are named here, so
# an example with a new one fails until this file says what becomes of it.
set -euo pipefail
programs=$PATH
PATH=/nowhere
real() { PATH=$programs command "$@" || { echo "this failed: $*" >&2; return 1; }; }

# These run as written.
for program in date grpcurl mkdir openssl pg_dump pg_restore psql; do
  eval "$program() { real $program \"\$@\"; }"
done

# These need an engine or a cluster, and do not run. Other tests run what they would start as processes.
docker() { :; }
kubectl() { :; }

# A target must exist. Running it would build or test everything again.
make() { MAKEFLAGS='' real make --dry-run --directory "$CHECKOUT" "$@" >/dev/null; }

tallyport() {
  case $1 in
    # The examples run against a dev stack already, and both have tests of their own: only their flags are parsed.
    dev | demo) real "$BINARY" "$@" --help >/dev/null ;;
    serve) in_its_own_terminal "$@" ;;
    *) real "$BINARY" "$@" ;;
  esac
}
bin/tallyport() { tallyport "$@"; }

# A server runs until the end of its page, and must then stop cleanly.
servers=()
in_its_own_terminal() {
  local log=server-$$-${#servers[@]}.log
  : >"$log"
  "$BINARY" "$@" >>"$log" 2>&1 &
  servers+=($!)
  until PATH=$programs grep -q '"msg":"serving"' "$log"; do
    kill -0 $! || { real cat "$log"; return 1; }
    real sleep 0.2
  done
}
stop_servers() {
  for pid in ${servers[@]+"${servers[@]}"}; do
    kill "$pid" && wait "$pid" || failed=1
  done
  exit "$failed"
}
trap 'failed=$?; stop_servers' EXIT
