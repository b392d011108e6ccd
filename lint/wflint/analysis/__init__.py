"""What rules ask questions of. Every analysis can answer "unknown", and a rule is silent on that."""
