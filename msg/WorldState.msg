# Every moving thing that is not a ball, at header.stamp.
std_msgs/Header header
Body[] bodies
string condition  # whatever else it takes to carry the world on, in the activity's own words
