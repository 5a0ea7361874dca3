# `goreleaser release --snapshot --clean` builds the archives in dist/, and publishes nothing.
version: 2
project_name: recurve

before:
  hooks:
    - sh -ec 'mkdir -p completions; for shell in bash zsh fish; do go run ./cmd/recurve completion $shell >completions/recurve.$shell; done'

env: [CGO_ENABLED=0]

builds:
  # The go command stamps the version from git, as it does for `go install`, here whatever GOFLAGS says.
  - &build
    id: recurve
    main: ./cmd/recurve
    binary: recurve
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: recurve-fleet
    main: ./cmd/recurve-fleet
    binary: recurve-fleet

archives:
  - formats: [tar.gz]
    wrap_in_directory: true
    files: [README.md, CHANGELOG.md, docs/*, completions/*]

checksum:
  name_template: checksums.txt

changelog:
  disable: true
