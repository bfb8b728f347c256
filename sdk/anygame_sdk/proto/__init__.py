"""Stubs written by proto/generate.py. Edit the .proto files, not these."""
