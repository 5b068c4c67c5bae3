# Every moving thing that is not a ball, at header.stamp.
std_msgs/Header header
Body[] bodies
