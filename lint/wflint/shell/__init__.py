"""Scripts as commands, words, redirections and variables. Offsets point into the script's text."""
