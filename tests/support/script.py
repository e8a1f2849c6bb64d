"""Runs a file as a program, for the fork server, which runs modules."""

import runpy
import sys

runpy.run_path(sys.argv[1], run_name="__main__")
