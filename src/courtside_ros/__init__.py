"""What the nodes share: the main loop, topics, conversions, and the description of the graph."""
