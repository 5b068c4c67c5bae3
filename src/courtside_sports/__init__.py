"""The activities, a folder each. docs/architecture.md says what a folder holds."""
