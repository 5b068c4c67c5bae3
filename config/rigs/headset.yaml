# A person in an OpenXR headset, against a bot. Start the headset's runtime first. The middle of its
# play area is the player's station, and its forward direction is towards the net.
version: 1
trackers:
  headset: {type: openxr}
player1:
  seat: tracked
  head: {tracker: headset, sensor: head}
  # The blade is 15 cm beyond the fist, with its red face on the palm's side.
  # For a left-hander, use sensor: left and rpy_deg: [-90, 0, -90].
  racquet: {tracker: headset, sensor: right, offset: {xyz: [0.15, 0, 0], rpy_deg: [90, 0, 90]}}
  display:
    roll_lock: false
player2:
  seat: bot
  display: {window: false}
activities:
  table_tennis:
    mode: menu
    level: beginner
