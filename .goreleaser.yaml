# "make dist" builds from this. It is always a snapshot, so nothing is published.
version: 2
project_name: agentrt

# Of a repository without a remote GoReleaser learns nothing, so make gives the version and date.
snapshot:
  version_template: "{{ .Env.VERSION }}"

env:
  - CGO_ENABLED=0
  - GOFLAGS=-trimpath -buildvcs=false

before:
  hooks:
    - go run ./cmd/agentrt/internal/packaging build/share

builds:
  - main: ./cmd/agentrt
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64, windows_arm64]
    ldflags: ["-s -w -X main.release=v{{ .Version }}"]
    mod_timestamp: "{{ .Env.SOURCE_DATE_EPOCH }}"

archives:
  - wrap_in_directory: true
    formats: [tar.gz]
    format_overrides: [{ goos: windows, formats: [zip] }]
    builds_info: &root { owner: root, group: root }
    files:
      - { src: LICENSE, info: *root }
      - { src: build/share, dst: ., info: *root }

nfpms:
  - formats: [deb, rpm]
    file_name_template: "{{ .ConventionalFileName }}"
    maintainer: The agentrt project
    license: Apache-2.0
    section: devel
    description: |-
      runtime for teams of AI agents
      Runs coding CLIs and model APIs as one team, described in one TOML file,
      within limits on money and memory. A killed run continues where it was.
    recommends: [git]
    contents:
      - { src: build/share/completions/agentrt.bash, dst: /usr/share/bash-completion/completions/agentrt }
      - { src: build/share/completions/agentrt.fish, dst: /usr/share/fish/vendor_completions.d/agentrt.fish }
      - { src: build/share/completions/_agentrt, dst: /usr/share/zsh/vendor-completions/_agentrt, packager: deb }
      - { src: build/share/completions/_agentrt, dst: /usr/share/zsh/site-functions/_agentrt, packager: rpm }
      - { src: build/share/man/man1/*, dst: /usr/share/man/man1/ }
      - { src: build/share/README.md, dst: /usr/share/doc/agentrt/README.md }
      - { src: build/share/docs, dst: /usr/share/doc/agentrt/docs, type: tree }
      - { src: build/share/NOTICES.txt, dst: /usr/share/doc/agentrt/NOTICES.txt }
      - { src: LICENSE, dst: /usr/share/doc/agentrt/copyright, packager: deb }
      - { src: LICENSE, dst: /usr/share/licenses/agentrt/LICENSE, packager: rpm, type: license }
      # rpm removes only the folders that a package lists.
      - { dst: /usr/share/doc/agentrt, type: dir, packager: rpm }
      - { dst: /usr/share/licenses/agentrt, type: dir, packager: rpm }

checksum:
  name_template: checksums.txt

changelog:
  disable: true
