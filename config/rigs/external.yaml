# Free play with no displays and no score. Whoever puts player1/racquet or player2/racquet on TF
# plays, and there is no ball until one is launched.
version: 1
player1:
  seat: external
player2:
  seat: external
activities:
  table_tennis:
    mode: free
