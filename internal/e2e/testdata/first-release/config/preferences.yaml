theme: night
flags:
  mcparley:
    with: [ui, tasks]
  check:
    fail-on: warning
