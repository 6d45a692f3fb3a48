"""People who put the tasks to a system by hand, and bring back its answers."""
