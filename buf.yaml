version: v2
modules:
  - path: proto
  - path: internal/records/proto
lint:
  use:
    - STANDARD
breaking:
  use:
    - FILE
