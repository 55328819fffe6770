read -ra paths <<<"$PATHS"
read -ra companions <<<"$COMPANION"
changed=$(git diff --name-only HEAD^ HEAD -- "${paths[@]}")
companion=$(git diff --name-only HEAD^ HEAD -- "${companions[@]}")
opted_out=$(git log --format=%h -i -F --grep="$OPT_OUT" HEAD^..HEAD)
if [ -n "$changed" ] && [ -z "$companion$opted_out" ]; then
  echo "::error::$MESSAGE If that does not apply, put $OPT_OUT in a commit message."
  exit 1
fi
