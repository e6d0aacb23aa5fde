"""`python -m knowqa_engine` is the `knowqa` command."""

from knowqa_engine.cli import main

main(prog_name="knowqa")
