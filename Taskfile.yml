version: "3"

tasks:
  build:
    desc: Build the harness binary
    env:
      CGO_ENABLED: 0
    cmds:
      - go build -trimpath ./cmd/harness

  test:
    desc: Run the tests
    cmds:
      - go test ./...

  lint:
    desc: Check the code and this repository's agent files
    cmds:
      - golangci-lint run
      - go vet ./...
      - go run ./cmd/harness lint
