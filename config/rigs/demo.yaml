# Everything is simulated: two bots, each before a 2.74 x 2.06 m wall that is drawn offscreen.
version: 1
player1:
  seat: bot
  display: {window: false}
player2:
  seat: bot
  display: {window: false}
activities:
  workbench:
    ends_after: 4
  golf:
    holes: 1
