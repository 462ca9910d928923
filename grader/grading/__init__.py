"""Grade a submission from start to finish, alone or in a pool of processes."""
