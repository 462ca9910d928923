"""Grade a whole class: the batch, the policy, the overrides and the gradebooks."""
