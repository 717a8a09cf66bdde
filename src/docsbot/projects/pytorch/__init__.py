"""Running tests beside the framework that the pages describe. Nothing here knows a forge or holds a token."""
