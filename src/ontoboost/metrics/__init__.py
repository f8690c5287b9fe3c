"""Token and mention scores."""
