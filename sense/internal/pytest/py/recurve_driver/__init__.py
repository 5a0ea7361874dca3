"""Runs pytest for recurve, and reports it as the events of package engine."""
