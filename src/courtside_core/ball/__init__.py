"""Flight and contact of a spinning ball, for any sport. docs/physics.md has the equations."""
