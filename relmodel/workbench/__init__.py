"""The workbench of `relmodel serve`: a page in the browser, as a thin layer over the API.

`server` guards and carries messages, `desk` holds what the page shows, and `lane` runs whatever could take
long in other processes, so that the server always answers.
"""
