# shellcheck shell=bash
# Installs the linters, task runners and agent clients that the tests use, and puts them in the environment.
# Source it from bash. It needs micromamba and npm, and writes only under $HARNESS_TOOLS.
tools=${HARNESS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/harness-tools}

# install_once NAME COMMAND...: runs the command unless it has succeeded before with the same words.
install_once() {
  local stamp=$tools/$1.installed
  shift
  if [ "$(cat "$stamp" 2>/dev/null)" != "$*" ]; then
    "$@" && echo "$*" >"$stamp"
  fi
}

mkdir -p "$tools/bin"
install_once conda micromamba create --quiet --yes --prefix "$tools/conda" --channel conda-forge \
  golangci-lint=2.12.2 go-task=3.51.1 actionlint=1.7.12 ruff=0.16.9 shellcheck=0.11.0 just=1.48.1
# Version 1 of golangci-lint cannot read the export data of a newer Go.
install_once golangci-v1 micromamba create --quiet --yes --prefix "$tools/golangci-v1" --channel conda-forge \
  golangci-lint=1.64.8 go=1.24
install_once node npm install --silent --prefix "$tools/node" \
  eslint@9.39.5 @biomejs/biome@2.6.12 prettier@3.10.3 @anthropic-ai/claude-code@2.1.358

# Only these are linked: the folders also hold a git, a Python and an agent that must not shadow anything.
ln -sf "$tools"/conda/bin/{golangci-lint,task,actionlint,ruff,shellcheck,just} "$tools"/node/node_modules/.bin/{eslint,biome,prettier} "$tools/bin"

export PATH=$tools/bin:$PATH
export HARNESS_TEST_TOOLS=1
export HARNESS_TEST_GOLANGCI_V1=$tools/golangci-v1/bin
export HARNESS_TEST_CLIENTS=$tools/node/node_modules/.bin/claude
