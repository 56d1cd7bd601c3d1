# Both hooks run the ov on PATH: pre-commit cannot build a Go workspace.
- id: ov
  name: ov scan
  description: Stop a commit that holds a credential.
  entry: ov scan --staged
  language: system
  pass_filenames: false
  always_run: true
- id: ov-files
  name: ov scan (files)
  description: Scan the files that pre-commit selects, so that exclude and --all-files apply.
  entry: ov scan
  # What follows is file names, even "-notes.txt". Your own args must end with it too.
  args: [--]
  language: system
  require_serial: true
