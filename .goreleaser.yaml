version: 2
project_name: mcparley

before:
  hooks:
    - go run ./internal/cli/packagefiles

# Go takes the version from the tag or the commit, and --version prints it.
builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: [-s -w]

archives:
  - files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs
      - {src: build/completions, dst: completions}
      - {src: build/man, dst: man}
    format_overrides:
      - goos: windows
        formats: [zip]

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The mcparley authors
    license: MIT
    section: devel
    description: |-
      Terminal debugger for the Model Context Protocol
      mcparley records what an MCP client and server say to each other, and names
      the cause and the fix of what is broken.
    contents:
      - src: build/man/mcparley.1.gz
        dst: /usr/share/man/man1/mcparley.1.gz
      - src: build/completions/mcparley.bash
        dst: /usr/share/bash-completion/completions/mcparley
      - src: build/completions/mcparley.fish
        dst: /usr/share/fish/vendor_completions.d/mcparley.fish
      - src: build/completions/_mcparley
        dst: /usr/share/zsh/vendor-completions/_mcparley
        packager: deb
      - src: build/completions/_mcparley
        dst: /usr/share/zsh/site-functions/_mcparley
        packager: rpm
      - src: LICENSE
        dst: /usr/share/doc/mcparley/copyright
        packager: deb
      - src: LICENSE
        dst: /usr/share/licenses/mcparley/LICENSE
        type: license
        packager: rpm
      # RPM removes only the folders that a package lists.
      - dst: /usr/share/licenses/mcparley
        type: dir
        packager: rpm
      - dst: /usr/share/doc/mcparley
        type: dir
        packager: rpm
      - src: README.md
        dst: /usr/share/doc/mcparley/README.md
      - src: CHANGELOG.md
        dst: /usr/share/doc/mcparley/CHANGELOG.md
      - src: docs
        dst: /usr/share/doc/mcparley/docs
        type: tree
