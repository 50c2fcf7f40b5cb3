"""Ways to look at a project: its entities, why they are as they are, and what to check."""
