version: v2
clean: true
inputs:
  - directory: proto
plugins:
  - local: [go, tool, protoc-gen-go]
    out: pkg/api
    opt: module=github.com/tallyport/tallyport/pkg/api
  - local: [go, tool, protoc-gen-go-grpc]
    out: pkg/api
    opt: module=github.com/tallyport/tallyport/pkg/api
