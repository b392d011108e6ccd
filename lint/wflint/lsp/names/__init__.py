"""The names that workflows and actions give to things: where each is written, and how to rename it."""
