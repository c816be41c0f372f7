"""Validation of smemlint's rules against a GPU. The entry point is tools/validate."""
