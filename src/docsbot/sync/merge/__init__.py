"""The three-way merge of one page: by entry, by field, by list item and by word."""
