"""Typed workflows and actions. Building never fails: a value of the wrong shape is left out."""
