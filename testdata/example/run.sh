#!/bin/sh
# Runs a retro of the bundled, model-written session on a scratch copy of the bundled repository.
set -eu
example=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -C "$example/../.." -o "$scratch/bin/harness" ./cmd/harness

export HOME="$scratch" XDG_CONFIG_HOME="$scratch" GIT_CONFIG_NOSYSTEM=1
cp -R "$example/repo" "$scratch/bookshop"
cd "$scratch/bookshop"
git init --quiet --initial-branch main
git add .
git -c user.name=Example -c user.email=example@example.com commit --quiet --message 'feat: open the bookshop'
"$scratch/bin/harness" retro --transcript "$example/session.jsonl" --miner embedded --dry-run "$@"
