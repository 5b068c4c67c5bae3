# One person at header.stamp. The joints are head, neck and torso; then the left shoulder, elbow,
# hand, hip, knee and foot; then the right ones. A hand is at its wrist, and a foot at its ankle.
std_msgs/Header header
geometry_msgs/Point[15] joints  # m
float32[15] confidences         # from 0, for a joint that was not seen, to 1
