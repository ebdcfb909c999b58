"""Two versions of a model side by side: where they differ, and which small mistakes its commands notice."""
