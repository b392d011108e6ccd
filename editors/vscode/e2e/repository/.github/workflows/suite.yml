name: Suite
on:
  workflow_call:
    inputs:
      suite:
        description: The folder of tests to run
        type: string
        required: true
permissions: {}

jobs:
  run:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - run: echo "testing ${{ inputs.suite }}"
