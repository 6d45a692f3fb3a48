#!/usr/bin/env python3
"""Django's own commands. Everyday work goes through `run.py` or `blindbench`."""

import os
import sys

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evalsite.settings")
    from django.core.management import execute_from_command_line

    execute_from_command_line(sys.argv)
