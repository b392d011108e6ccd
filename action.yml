name: wflint
description: Lint GitHub Actions workflows and actions. Annotates, writes a job summary and SARIF, and gates.
branding:
  icon: check-circle
  color: blue

inputs:
  since:
    description: >-
      `auto` gates only on what the pull request, merge group or push makes new or worse, and puts a review of the
      change in the job summary. A branch, tag or commit compares with that. The default gates on every finding.
    default: ""
  token:
    description: For fetching the commit to compare with, where the checkout kept no credentials.
    default: ${{ github.token }}
  paths:
    description: Repositories, folders, files or globs to lint, one a line. The default is the repository in the workspace.
    default: ""
  fail-on:
    description: The lowest severity that fails the step (note, warning, error or never). The default is the config's.
    default: ""
  profile:
    description: Either default or strict. The default is the config's.
    default: ""
  config:
    description: A config file other than .github/wflint.yml.
    default: ""
  policy:
    description: A config to impose, as if the repository's own extended it. A path, or OWNER/NAME/PATH@REF.
    default: ""
  plugins:
    description: Packages with more rules to install, one pip requirement a line.
    default: ""
  args:
    description: More options for wflint, separated by spaces or line breaks.
    default: ""
  sarif-file:
    description: Where to write SARIF. The default is a temporary file.
    default: ""
  python:
    description: The Python, 3.11 or later, to install wflint with.
    default: python3

outputs:
  sarif-file:
    description: The path of the SARIF file, which is written even when the step fails on findings.
    value: ${{ steps.lint.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - name: Install wflint
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
        PLUGINS: ${{ inputs.plugins }}
        ARGS: ${{ inputs.args }}
      run: |
        extras=pyflakes
        if [[ "$ARGS" == *--shellcheck* ]] && ! command -v shellcheck > /dev/null; then extras+=,shellcheck; fi
        # Without -I, a `venv` module in the checkout would be run.
        "$PYTHON" -I -m venv "$RUNNER_TEMP/wflint"
        printf '%s\n' "$PLUGINS" > "$RUNNER_TEMP/wflint/plugins.txt"
        "$RUNNER_TEMP"/wflint/[bS]*/pip install --quiet --disable-pip-version-check "${GITHUB_ACTION_PATH}[$extras]" \
          --requirement "$RUNNER_TEMP/wflint/plugins.txt"

    - name: Lint
      id: lint
      shell: bash
      env:
        SINCE: ${{ inputs.since }}
        TOKEN: ${{ inputs.token }}
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        PROFILE: ${{ inputs.profile }}
        CONFIG: ${{ inputs.config }}
        POLICY: ${{ inputs.policy }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        # The programs are in bin, or in Scripts on Windows.
        "$RUNNER_TEMP"/wflint/[bS]*/python -I -m wflint.cli.action
