- id: shield
  name: Shield
  description: Blocks secrets and sensitive paths in the staged change.
  entry: shield hook pre-commit
  language: python
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: shield-no-verify
  name: Shield (commits that skip pre-commit)
  description: Stops an agent's `git commit --no-verify`.
  entry: shield hook prepare-commit-msg
  language: python
  stages: [prepare-commit-msg]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: shield-push
  name: Shield (push)
  description: Blocks secrets in the commits of the first ref that is pushed.
  entry: shield hook pre-push
  language: python
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
