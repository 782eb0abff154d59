version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - modernize
    - nilnesserr
    - nolintlint
    - nosprintfhostport
    - reassign
    - recvcheck
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocritic:
      disabled-checks: [codegenComment]
    nolintlint:
      require-explanation: true
      require-specific: true
    recvcheck:
      exclusions: ["*.UnmarshalText", "*.UnmarshalJSON", "*.UnmarshalBinary"]
    testifylint:
      disable:
        - float-compare
        - require-error
    # The layers: each rule closes the module to a folder, then opens what that folder may import.
    depguard:
      rules:
        proto:
          files: ["${base-path}/proto/**", "!$test"]
          list-mode: lax
          deny: &module
            - pkg: github.com/matchd/matchd/
              desc: this layer may not depend on it (see the rules in .golangci.yml)
          allow:
            - github.com/matchd/matchd/proto
        sim:
          files: ["${base-path}/sim/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/matchd/matchd/sim
        lockstep:
          files: ["${base-path}/lockstep/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/matchd/matchd/lockstep
        match:
          files: ["${base-path}/match/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/matchd/matchd/lockstep
            - github.com/matchd/matchd/match
            - github.com/matchd/matchd/proto
        lobby:
          files: ["${base-path}/lobby/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/matchd/matchd/internal/records
            - github.com/matchd/matchd/internal/store$
            - github.com/matchd/matchd/lobby
            - github.com/matchd/matchd/proto
            - github.com/matchd/matchd/sim
        replay:
          files: ["${base-path}/replay/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/matchd/matchd/lockstep
            - github.com/matchd/matchd/proto
            - github.com/matchd/matchd/replay
        games:
          files: ["${base-path}/games/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/matchd/matchd/games
            - github.com/matchd/matchd/lockstep
            - github.com/matchd/matchd/proto
            - github.com/matchd/matchd/sim
        clients:
          files: ["${base-path}/client/**", "${base-path}/web/**", "!$test"]
          list-mode: lax
          deny: *module
          allow:
            - github.com/matchd/matchd/client
            - github.com/matchd/matchd/games
            - github.com/matchd/matchd/lockstep
            - github.com/matchd/matchd/proto
            - github.com/matchd/matchd/sim
            - github.com/matchd/matchd/web
        server:
          files: ["${base-path}/server/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/matchd/matchd/cmd
              desc: a studio embeds the server without the command
        internal:
          files: ["${base-path}/internal/**", "!$test"]
          list-mode: lax
          deny:
            - pkg: github.com/matchd/matchd/server
              desc: the server wires the internal packages together, and none of them knows it
  exclusions:
    presets:
      - std-error-handling
    rules:
      # A method that fulfils an interface is documented there.
      - path: ^internal/
        linters: [revive]
        text: "exported: exported method"

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes: [github.com/matchd/matchd]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

run:
  allow-parallel-runners: true
