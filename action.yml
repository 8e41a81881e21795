name: Shield
description: Scan the commits of a pull request or a push for secrets.

inputs:
  range:
    description: Commits to scan, as git names them. By default, those that the event brought.
    default: ""
  exceptions:
    description: "Which exceptions count: pushed (those in the scanned commits too), protected or none."
    default: pushed
  sarif:
    description: Also write a SARIF report to this file.
    default: ""
  path:
    description: The folder of the checkout.
    default: "."

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: "3.12"
        update-environment: false

    - name: Install Shield
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps Python from importing anything in the checkout.
      run: |
        folder="$RUNNER_TEMP/shield"
        "$PYTHON" -I -m venv "$folder"
        if [[ -d $folder/Scripts ]]; then bin="$folder/Scripts"; else bin="$folder/bin"; fi
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "shield=$bin/shield" >> "$GITHUB_OUTPUT"

    - name: Scan
      id: scan
      shell: bash
      working-directory: ${{ inputs.path }}
      env:
        SHIELD: ${{ steps.install.outputs.shield }}
        RANGE: ${{ inputs.range }}
        EXCEPTIONS: ${{ inputs.exceptions }}
        SARIF: ${{ inputs.sarif }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        TIP: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}
        BEFORE: ${{ github.event.before }}
        AFTER: ${{ github.event.after }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: |
        has() { git cat-file -e "$1^{commit}" 2> /dev/null; }
        default="refs/remotes/origin/$DEFAULT_BRANCH"
        on_default() { [[ $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH" ]]; }

        if [[ -n $RANGE ]]; then
          range=$RANGE
        elif [[ -n $BASE ]]; then
          range="$BASE..$TIP"
        elif [[ $GITHUB_EVENT_NAME != push ]]; then
          range=HEAD
        elif [[ $AFTER =~ ^0+$ ]]; then
          echo "A deletion adds nothing to scan."
          exit 0
        elif [[ ! $BEFORE =~ ^0+$ && $(git rev-parse --is-shallow-repository) == true ]]; then
          range="$BEFORE..$AFTER" # an error, with its mend, if the checkout lacks the old tip
        elif has "$BEFORE" && { on_default || [[ $EXCEPTIONS != protected ]]; }; then
          range="$BEFORE..$AFTER"
        elif ! on_default && has "$default"; then
          # A new branch, a force push whose old tip is gone, or only the default branch's exceptions count.
          range="$default..$AFTER"
        else
          range=$AFTER
        fi

        scan() { "$SHIELD" scan --range="$range" --exceptions="$EXCEPTIONS" "$@"; }
        annotations=$(mktemp)
        status=0

        # The text report quotes file names, which the runner must not read as commands.
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        scan --format=github --output="$annotations" 2>&1 || status=$?
        if [[ -n $SARIF ]]; then
          log=$(scan --format=sarif --output="$SARIF" 2>&1) || [[ $? == "$status" ]] || { echo "$log"; status=2; }
        fi
        echo "::$resume::"

        cat "$annotations"
        rm "$annotations"
        exit "$status"
