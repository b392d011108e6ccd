name: Build
description: Builds.
author: Us
branding: {icon: box, color: blue}
inputs:
  target: {description: What, required: false, default: all, deprecationMessage: Use targets., type: string}
outputs:
  path: {description: Where, value: "${{ steps.make.outputs.path }}"}
runs:
  using: composite
  steps:
    - {id: make, name: Make, if: true, run: make, shell: bash, working-directory: src, env: {A: 1}}
    - {uses: actions/checkout@v7, with: {fetch-depth: 0}, continue-on-error: true}
