# A person at one wall, tracked by OptiTrack and filmed by a RealSense, against a bot. In Motive,
# turn on VRPN streaming and name the rigid bodies Racquet and Glasses. Start the camera with
#   ros2 launch realsense2_camera rs_launch.py enable_sync:=true
# Positions are metres in the player's station: on the floor, x towards the table, y left, z up.
version: 1
trackers:
  motive:
    type: vrpn
    host: 127.0.0.1  # the computer that runs Motive
    up: y
player1:
  seat: tracked
  racquet: {tracker: motive, sensor: Racquet}
  head: {tracker: motive, sensor: Glasses}
  camera:
    depth_topic: /camera/camera/depth/image_rect_raw
    info_topic: /camera/camera/depth/camera_info
    colour_topic: /camera/camera/color/image_raw
    colour_info_topic: /camera/camera/color/camera_info
    placement: {xyz: [1.958, 0, 2.1], rpy_deg: [0, 20, 180]}
  display:
    stereo: side_by_side
    screens:
      front:
        lower_left: [1.958, 1.37, 0]
        lower_right: [1.958, -1.37, 0]
        upper_left: [1.958, 1.37, 2.06]
        pixels: [1024, 768]
player2:
  seat: bot
activities:
  table_tennis:
    mode: menu
