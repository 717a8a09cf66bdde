"""The rules for Paddle's API pages and mapping pages."""
