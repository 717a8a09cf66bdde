"""What only one project needs."""
