profile: default
ignore: [concurrency, needs/duplicate]
severity:
  timeout: note
  timeout/missing: error
per-file-ignores:
  .github/workflows/legacy-*.yml: [pinning, cache]
exclude: [vendor]
fail-on: never
shellcheck: false
pyflakes: false
runners:
  gpu-a100-*: {os: linux, arch: x64, accelerator: nvidia, model: A100, count: 8, cost-per-hour: 32.5}
  builders: {accelerator: none, ephemeral: true}
  mac-studio: {}
timeouts: {accelerator: 120, self-hosted: 240, hosted: 60}
variables: [REGION]
secrets: [HF_TOKEN]
allowed-actions: [actions/*, acme/*]
forbidden-actions: [acme/legacy-deploy]
repositories:
  acme/shared: ../shared
accept: [ubuntu-28.04]
