from wflint.cli import run

run()
