version: 1
branch: retro/{category}-{slug}
labels: [harness, agents]
max_open: 2
provenance:
  quotes: true
budgets:
  chain_bytes: 16384
  skill_lines: 150
  description_chars: 500
autonomy:
  min_decided: 2
  min_accepted: 0.25
  settle: 0s
  hold_labels: [wait]
  allow_no_checks: true
