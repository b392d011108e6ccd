"""Files, spans and the located YAML tree."""
