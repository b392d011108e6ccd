name: Everything
description: Uses each key of the workflow schema.
run-name: Run by ${{ github.actor }}
on:
  push: {branches: main, tags: [v*], paths-ignore: [docs/**]}
  pull_request: {types: [opened, stacked]}
  image_version: {names: [base], versions: [1.*]}
  merge_group:
  schedule: [{cron: 5 4 * * *, timezone: Asia/Tokyo}]
  workflow_dispatch:
    inputs:
      device: {description: Where, type: choice, required: true, default: cpu, options: [cpu, cuda, ""]}
  workflow_call:
    inputs:
      shards: {description: How many, type: number, required: false, default: 2}
    secrets: {token: {description: To push, required: true}, other: null}
    outputs:
      tag: {description: Built, value: "${{ jobs.build.outputs.tag }}"}
permissions: {contents: read}
env: {CI: true}
defaults: {run: {shell: bash, working-directory: src}}
concurrency: {group: all, cancel-in-progress: true, queue: single}
cache-mode: read
jobs:
  build:
    name: Build
    if: true
    runs-on: {group: large, labels: [linux]}
    environment: {name: staging, url: "https://example.com", deployment: false}
    timeout-minutes: 30
    cancel-timeout-minutes: 2
    continue-on-error: false
    cache-mode: write-only
    snapshot: {image-name: base, version: 1.*, if: true}
    outputs: {tag: v1}
    strategy:
      fail-fast: false
      max-parallel: 2
      matrix: {os: [a, b], include: [{os: c}], exclude: [{os: b}]}
    container:
      image: python:3.14
      options: --cpus 2
      env: {A: 1}
      ports: [80]
      volumes: ["data:/data"]
      credentials: {username: me, password: "${{ secrets.token }}"}
    services:
      db: {image: postgres:18, entrypoint: sh, command: -c serve}
      cache: redis:8
    steps:
      - {id: server, name: Serve, run: make serve, shell: sh, working-directory: ., background: true}
      - {uses: actions/checkout@v7, with: {fetch-depth: 0}, env: {A: 1}, if: true, timeout-minutes: 2}
      - parallel: [{run: make a, continue-on-error: true}, {run: make b}]
      - {wait: [server], name: Wait}
      - cancel: server
      - wait-all:
  call:
    needs: build
    uses: ./.github/workflows/other.yml
    with: {a: 1}
    secrets: inherit
    concurrency: {group: one, queue: max}
