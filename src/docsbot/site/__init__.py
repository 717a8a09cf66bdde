"""What a tree of files means: its versions, the identity of each page, its menus and its addresses."""
