"""Work in other processes, so that it can be stopped at any moment. Nothing here knows about models."""
