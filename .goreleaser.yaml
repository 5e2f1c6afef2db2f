version: 2
project_name: mcparley
builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/mcparley/mcparley/internal/cli.release={{ .Version }}"]
archives:
  - files: [LICENSE, README.md, docs]
    format_overrides:
      - goos: windows
        formats: [zip]
