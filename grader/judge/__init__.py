"""Runs the checks against a worker and scores what they find. It never runs student code itself."""
