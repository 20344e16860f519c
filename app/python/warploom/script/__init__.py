"""Runs inside a script's own process, and points its GPU libraries at the simulated GPU."""
