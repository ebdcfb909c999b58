"""Results as HTML: fragments for the workbench and for notebooks, and a page that stands alone."""
