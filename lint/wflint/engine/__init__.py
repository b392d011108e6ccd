"""Find the files, the config and the rules; run the rules; turn what they find into diagnostics."""
