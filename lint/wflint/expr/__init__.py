"""`${{ }}` expressions: syntax, values and evaluation."""
