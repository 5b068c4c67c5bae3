"""What happened in a recorded game: strokes, tracks, and how a swing compares."""
