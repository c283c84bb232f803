flags:
  - --quiet
  -
