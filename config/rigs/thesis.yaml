# The room of Li's thesis (2012): two 2.74 x 2.06 m walls at right angles, one IS-900 on the
# ceiling for both players, and an SR4000 on top of player 2's wall.
# Positions are metres in a player's station: on the floor, x towards the table, y left, z up.
version: 1
trackers:
  ceiling: {type: is900, port: /dev/ttyUSB0, baud: 115200}
player1:
  seat: tracked
  origins:
    ceiling: {xyz: [0.864, 0.525, 2.786], rpy_deg: [0, 0, -45]}
  racquet:
    tracker: ceiling
    sensor: 1
    offset: {xyz: [0.05, 0, 0], rpy_deg: [0, 90, 0]}
  head:
    tracker: ceiling
    sensor: 2
    offset: {xyz: [0, 0, -0.15]}
  display:
    stereo: two_outputs  # a projector for each eye
    eye_distance_m: 0.06
    screens:
      front:
        lower_left: [1.958, 1.37, 0]
        lower_right: [1.958, -1.37, 0]
        upper_left: [1.958, 1.37, 2.06]
        pixels: [1024, 768]
player2:
  seat: tracked
  origins:
    ceiling: {xyz: [-1.789, 2.128, 2.786], rpy_deg: [0, 0, 45]}
  racquet:
    tracker: ceiling
    sensor: 3
    offset: {xyz: [0.05, 0, 0], rpy_deg: [0, 90, 0]}
  head:
    tracker: ceiling
    sensor: 4
    offset: {xyz: [0, 0, -0.15]}
  camera:
    type: sr4000
    placement: {xyz: [1.958, 0, 2.1], rpy_deg: [0, 20, 180]}
  display:
    stereo: two_outputs
    eye_distance_m: 0.06
    screens:
      front:
        lower_left: [1.958, 1.37, 0]
        lower_right: [1.958, -1.37, 0]
        upper_left: [1.958, 1.37, 2.06]
        pixels: [1024, 768]
activities:
  table_tennis:
    mode: menu
