# A robot in seat 1, in free play; examples/return_serve.py is one. To face it with the mouse, add
# player2:=mouse mode:=match.
version: 1
player1:
  seat: external
  robot:
    base_frame: gantry/base
    base: {xyz: [0.2, 0, 0]}        # in player1/station
    tool_frame: gantry/tool
    blade: {xyz: [0, 0, 0.12]}      # player1/racquet in the tool's frame
player2:
  seat: external
perception:                          # publishes /ball/perceived
  delay_ms: 30
  position_noise_m: 0.003
activities:
  table_tennis:
    mode: free
