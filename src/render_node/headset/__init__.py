"""A headset through OpenXR. All but `geometry` need pyopenxr, which is an extra."""
