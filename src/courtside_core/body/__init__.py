"""A whole person: skeletons, their filtering, and surfaces fused from several cameras."""
