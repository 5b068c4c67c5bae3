# A camera's colour and depth on the same pixels, with no distortion, to draw virtual things into.
std_msgs/Header header       # the time of capture, in the arena
geometry_msgs/Pose optical   # x right, y down, z along the line of sight
sensor_msgs/CameraInfo info
sensor_msgs/Image colour     # rgb8
sensor_msgs/Image depth      # 16UC1, in millimetres; 0 where nothing real is known to be
