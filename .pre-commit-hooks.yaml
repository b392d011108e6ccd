- id: wflint
  name: wflint
  description: Lint GitHub Actions workflows and actions
  entry: wflint
  language: python
  files: '^\.github/(workflows/[^/]+|wflint)\.ya?ml$|(^|/)action\.ya?ml$'
  require_serial: true
