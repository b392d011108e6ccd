# wflint's config. Every key is optional.

# `strict` adds policy: pin every action, a timeout and permissions on every job.
profile: default

# Rules or areas to leave out; `wflint rules` lists them.
# ignore: [style]

# Findings accepted for now; write the file with `wflint --write-baseline .github/wflint-baseline.json`.
# baseline: .github/wflint-baseline.json

# The custom runners in use, with what their labels suggest. Correct what is wrong, and fill in what is missing:
# os, arch, accelerator, model, count, ephemeral, cost-per-hour. A label that is not listed here is reported.
runners:
  builders: {}
  gpu-a100-8: {accelerator: nvidia, model: A100, count: 8}
  mac-mini: {os: macos, accelerator: none}
  ubuntu-28.04: {os: linux}
  ubuntu-lastest: {os: linux}
