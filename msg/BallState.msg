# One ball at header.stamp. On /ball/state the frame is always "arena".
std_msgs/Header header
uint32 id
geometry_msgs/Point position    # of the centre, m
geometry_msgs/Vector3 velocity  # m/s
geometry_msgs/Vector3 spin      # angular velocity, rad/s
uint8 owner                     # the only player who can see and hit it; 0 for everyone
uint8 held_by                   # the player on whose hand it lies; 0 in free flight
bool removed                    # the ball leaves play; this is its last state
