"""The InterSense IS-900's serial protocol. It has met only its emulator, never the hardware."""
