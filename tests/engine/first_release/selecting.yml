select: [default, pinning, timeout/required]
trusted-actions: [acme/*, actions/checkout@v4, "docker://registry.example.com/acme/*"]
baseline: .github/wflint-baseline.json
fail-on: note
