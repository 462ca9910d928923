"""Plant small faults in a solution."""
