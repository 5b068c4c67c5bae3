# One bare-handed user at a bench, filmed by a RealSense that finds itself from a printed marker.
# Start its driver with
#   ros2 launch realsense2_camera rs_launch.py enable_sync:=true
version: 1
lateness_limit_ms: 80
player1:
  seat: external
  camera:
    depth_topic: /camera/camera/depth/image_rect_raw
    info_topic: /camera/camera/depth/camera_info
    colour_topic: /camera/camera/color/image_raw
    colour_info_topic: /camera/camera/color/camera_info
    # Flat on the bench, to the user's left, with its top edge towards their left.
    marker: {id: 0, size_m: 0.15, placement: {xyz: [0.2, 0.6, 0.75]}}
  skeletons:
    - {type: camera}
  microphone: {}
  display: {stereo: mono}
activities:
  workbench:
    bench_height_m: 0.75
