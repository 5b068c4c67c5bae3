# Everything that happened since the last message, in order. The world is final up to header.stamp.
std_msgs/Header header
Event[] events
