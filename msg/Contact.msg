# A ball touched something at header.stamp. Once published, a contact is final.
std_msgs/Header header
uint32 ball
string surface                  # such as table, table_side, net, floor, racquet
string part                     # where on it, such as top, edge, cord, red, black, rim
uint8 player                    # whose racquet; 0 for none
geometry_msgs/Point position    # of the ball's centre, m
geometry_msgs/Vector3 velocity  # outgoing, m/s
geometry_msgs/Vector3 spin      # outgoing, rad/s
