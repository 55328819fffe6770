version: 1
guards:
  - command: git push --force
    except: [git push --force --dry-run]
    dir: .
    branch: main
    reason: History on main is shared.
  - paths: ["**/*.pb.go"]
    reason: These files are generated.
    instead: make proto
  - lesson: 77e0371c
    command: npm install
    reason: Never run npm install; use pnpm install.
    instead: pnpm install
after-edit:
  - task: fmt
    paths: ["*.go"]
    reason: Keep the formatting.
