if [ -n "$(git status --porcelain)" ]; then
  git status --short
  echo "::error::$MESSAGE"
  exit 1
fi
