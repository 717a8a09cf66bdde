"""What a Python package defines, read from its source as data. None of its code is imported or run."""
