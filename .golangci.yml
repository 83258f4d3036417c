version: "2"

run:
  build-tags: [real, browser, dist, bench]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        hostabi:
          list-mode: strict
          files: ["**/hostabi/**", "!$test"]
          allow: [$gostd]
        guests:
          list-mode: strict
          files: ["**/sdk/**", "**/plugins/**", "!$test"]
          allow:
            - $gostd
            - github.com/tidwall/gjson
            - github.com/agentrt/agentrt/hostabi
            - github.com/agentrt/agentrt/sdk
            - github.com/agentrt/agentrt/plugins
        host:
          files: ["**/runtime/**", "**/cmd/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/agentrt/agentrt/sdk
              desc: the host knows plugins only through hostabi
            - pkg: github.com/agentrt/agentrt/plugins
              desc: the host names no provider
        nats:
          files: ["$all", "!**/runtime/internal/cluster/**"]
          deny:
            - { pkg: github.com/nats-io, desc: only package cluster knows of NATS }
        core:
          files: ["**/runtime/internal/org/**", "**/runtime/internal/prompt/**", "!$test"]
          deny:
            - { pkg: os, desc: the core does no I/O }
            - { pkg: net, desc: the core does no I/O }
            - { pkg: syscall, desc: the core does no I/O }
            - { pkg: sync, desc: one goroutine owns a run }
            - { pkg: math/rand, desc: chance is an input }
            - { pkg: crypto/rand, desc: chance is an input }
  exclusions:
    presets: [std-error-handling]
    rules:
      # These methods only tie a type to its name; the interface documents them.
      - linters: [revive]
        text: "exported method \\w+\\.(Event|Action)Type should have comment"
      # An input that is never refused still has to satisfy the interface.
      - linters: [unparam]
        text: "\\)\\.decide - result 0"
      # A test's few short strings are clearer joined with +=.
      - linters: [modernize]
        path: _test\.go
        text: stringsbuilder

issues:
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/agentrt/agentrt]
