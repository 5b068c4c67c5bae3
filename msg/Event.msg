# Something that happened in the world or, as a command, something that should.
builtin_interfaces/Time stamp
string kind          # such as contact, launch, press, request, found, lost
uint8 player         # 0 for none
string subject       # the surface, button, request or frame concerned
string part
BallState[<=1] ball  # the ball concerned, just afterwards
