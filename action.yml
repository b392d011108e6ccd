name: wflint
description: Lint GitHub Actions workflows and actions. Annotates, writes a job summary and SARIF, and gates.
branding:
  icon: check-circle
  color: blue

inputs:
  paths:
    description: Repositories, folders or files to lint, one a line. The default is the repository in the workspace.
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
      run: |
        "$PYTHON" -m venv "$RUNNER_TEMP/wflint"
        "$RUNNER_TEMP"/wflint/[bS]*/pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Lint
      id: lint
      shell: bash
      env:
        PATHS: ${{ inputs.paths }}
        FAIL_ON: ${{ inputs.fail-on }}
        PROFILE: ${{ inputs.profile }}
        CONFIG: ${{ inputs.config }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        sarif="${SARIF_FILE:-$RUNNER_TEMP/wflint.sarif}"
        printf 'sarif-file=%s\n' "${sarif//[$'\r\n']/}" >> "$GITHUB_OUTPUT"
        options=(--format github --sarif "$sarif" --markdown "$GITHUB_STEP_SUMMARY")
        [ -z "$FAIL_ON" ] || options+=(--fail-on "$FAIL_ON")
        [ -z "$PROFILE" ] || options+=(--profile "$PROFILE")
        [ -z "$CONFIG" ] || options+=(--config "$CONFIG")
        set -f
        for word in $ARGS; do options+=("$word"); done
        set +f
        options+=(--)
        while IFS= read -r path; do
          [ -z "$path" ] || options+=("$path")
        done <<< "$PATHS"
        # The programs are in bin, or in Scripts on Windows.
        "$RUNNER_TEMP"/wflint/[bS]*/python -I -m wflint "${options[@]}"
