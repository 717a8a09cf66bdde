"""What happens to a pull request. Every event means `review.update_pull_request`."""
