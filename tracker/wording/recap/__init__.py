"""A fight written up for campaign notes, a browser, a spreadsheet or a script."""
