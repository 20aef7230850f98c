"""The gateway between browsers and a hall, and the pages that it serves."""
