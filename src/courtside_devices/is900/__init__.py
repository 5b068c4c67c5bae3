"""The InterSense IS-900, by serial line and UDP. It has met only its emulator."""
