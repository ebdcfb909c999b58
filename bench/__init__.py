"""Measurements and comparisons that need other tools. Run each as `python -m bench.NAME`."""
