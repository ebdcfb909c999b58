"""A bounded relational model finder for the Alloy 6 language."""
