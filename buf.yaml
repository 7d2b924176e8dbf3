version: v2
modules:
  - path: proto
  # Imports that `make generate` prints from their Go modules, so that no build needs a registry.
  - path: .tools/proto
    lint:
      ignore: [.tools/proto]
    breaking:
      ignore: [.tools/proto]
lint:
  use: [STANDARD]
breaking:
  use: [FILE]
