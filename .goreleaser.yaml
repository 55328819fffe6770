version: 2

project_name: harness

before:
  hooks:
    - mkdir -p completions
    - sh -c 'for shell in bash zsh fish powershell; do go run ./cmd/harness completion $shell > completions/harness.$shell; done'

builds:
  - main: ./cmd/harness
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X harness/cmd/internal/cli.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, CONTRIBUTING.md, docs/*, completions/*]

changelog:
  disable: true

# The project has no public address, so archives are built and not uploaded.
release:
  disable: true
