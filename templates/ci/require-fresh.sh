stale=$(git status --porcelain)
if [ -n "$stale" ]; then
  echo "$stale"
  echo "::error::$MESSAGE"
  exit 1
fi
