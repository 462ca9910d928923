"""Draft an assignment from a solution alone."""
