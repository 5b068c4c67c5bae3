# A person as a closed, coloured mesh.
sensor_msgs/PointCloud2 vertices  # one row, with the stamp and the frame
uint32[] triangles                # three vertices each, anticlockwise from outside
