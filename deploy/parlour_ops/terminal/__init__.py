"""What commands print: tables, results and progress."""
