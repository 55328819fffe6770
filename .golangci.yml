version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    gocognit:
      min-complexity: 30
    # Imports run one way: lint -> route -> retro -> session. Only cmd joins them to gitops.
    depguard:
      rules:
        session:
          files: ["${base-path}/retro/session/**"]
          deny:
            - pkg: harness/
              desc: session is the lowest layer
        retro:
          files: ["${base-path}/retro/**"]
          deny:
            - pkg: harness/route
              desc: retro lies below route
            - pkg: harness/lint
              desc: retro lies below lint
            - pkg: harness/gitops
              desc: only cmd joins lessons to git
        route:
          files: ["${base-path}/route/**"]
          deny:
            - pkg: harness/lint
              desc: route lies below lint
            - pkg: harness/gitops
              desc: route sees the base commit as an fs.FS
        lint:
          files: ["${base-path}/lint/**"]
          deny:
            - pkg: harness/gitops
              desc: lint sees the base commit as an fs.FS
        gitops:
          files: ["${base-path}/gitops/**"]
          deny:
            - pkg: harness/retro
              desc: gitops knows no lessons
            - pkg: harness/route
              desc: gitops knows no lessons
            - pkg: harness/lint
              desc: gitops knows no lessons
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
