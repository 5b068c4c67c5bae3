# A tracked person at one wall, filmed by an Orbbec camera, against a bot. Start its driver with
#   ros2 launch orbbec_camera gemini_330_series.launch.py  (or your model's launch file)
# Positions are metres in the player's station: on the floor, x towards the table, y left, z up.
version: 1
trackers:
  ceiling:
    type: is900
    port: /dev/ttyUSB0
    baud: 115200
player1:
  seat: tracked
  origins:
    ceiling: {xyz: [-0.06, 1.876, 2.786]}
  racquet:
    tracker: ceiling
    sensor: 1
    offset: {xyz: [0.05, 0, 0], rpy_deg: [0, 90, 0]}
  head:
    tracker: ceiling
    sensor: 2
    offset: {xyz: [0, 0, -0.15]}
  camera:
    depth_topic: /camera/depth/image_raw
    info_topic: /camera/depth/camera_info
    colour_topic: /camera/color/image_raw
    colour_info_topic: /camera/color/camera_info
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
