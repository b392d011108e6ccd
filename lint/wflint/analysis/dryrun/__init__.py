"""The dry run: for each event, chain of calls and matrix leg, what would run and with which values."""
