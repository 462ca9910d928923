"""Choose a check's cases with the help of the solution and its mutants, and save its answers with them."""
