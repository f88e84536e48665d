"""Runs the `livefig` command as `python -m livefig`."""

from .cli import main

main(prog_name="livefig")
