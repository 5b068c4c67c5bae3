# You, with a mouse or trackpad, against a bot.
version: 1
player1:
  seat: mouse
player2:
  seat: bot
  display: {window: false}
activities:
  table_tennis:
    mode: menu
    level: beginner
  tennis:
    mode: menu
  skiing:
    mode: menu
  jogging:
    mode: menu
  golf:
    mode: menu
