name: Scan
runs:
  using: Docker
  image: Dockerfile
  entrypoint: /scan
  args: [--all, 1]
  env: {A: 1}
  pre-entrypoint: /before
  pre-if: always()
  post-entrypoint: /after
  post-if: always()
