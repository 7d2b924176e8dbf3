version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - unconvert
    - usestdlibvars
  settings:
    depguard:
      rules:
        rules-are-pure:
          files: ["**/internal/{stock,catalog,task,transfer,finding,order,remedy,anomaly,listing}/*.go"]
          deny:
            - {pkg: google.golang.org/grpc, desc: rules know no transport}
            - {pkg: github.com/jackc/pgx, desc: rules know no storage}
            - {pkg: github.com/redis, desc: rules know no storage}
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    gocognit:
      min-complexity: 35
    misspell:
      locale: UK
      # Names that Go, gRPC, PostgreSQL and the marketplaces spell the American way.
      ignore-rules: [analyze, canceled, catalog, color, fulfillment, labeled, marshaling, sanitize, serialize, unauthorized]
  exclusions:
    rules:
      # A deferred close or removal of something that was only read, or is scratch, has no use for its error.
      - linters: [errcheck]
        source: '^\s*defer .*\.(Close|RemoveAll)\('
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/tallyport/tallyport]
