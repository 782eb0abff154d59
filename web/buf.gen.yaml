# Run from the repository's root, as make generate does.
version: v2
clean: true
inputs:
  - directory: proto
plugins:
  - local: web/node_modules/.bin/protoc-gen-es
    out: web/sdk/src/gen
    opt: [target=ts, import_extension=js]
