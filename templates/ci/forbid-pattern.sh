read -ra paths <<<"$PATHS"
git diff --unified=0 --output-indicator-new='>' HEAD^ HEAD -- "${paths[@]}" | awk '
  /^\+\+\+ / { file = substr($0, 7) }
  /^@@/ { line = $3 - 1 }
  /^>/ { line++ }
  /^>/ && index(substr($0, 2), ENVIRON["PATTERN"]) {
    print "::error file=" file ",line=" line "::" ENVIRON["MESSAGE"]
    found = 1
  }
  END { exit found }'
