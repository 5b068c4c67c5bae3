"""Shows the scene in RViz. It idles until something subscribes to /markers."""
