- id: wflint
  name: wflint
  description: Lint GitHub Actions workflows and actions
  entry: wflint
  language: python
  files: '^\.github/(workflows/[^/]+|wflint)\.ya?ml$|(^|/)action\.ya?ml$'
  require_serial: true

- id: wflint-fix
  name: wflint --fix
  description: Apply wflint's safe fixes, and report what is left
  entry: wflint --fix
  language: python
  files: '^\.github/(workflows/[^/]+|wflint)\.ya?ml$|(^|/)action\.ya?ml$'
  require_serial: true
