# How the match stands. Arrays have one entry a player, player 1 first.
std_msgs/Header header
string activity
string phase   # "waiting" for players, "paused", "over", or one of the activity's own
int32[] score  # in the current game
int32[] games  # games won; where there are sets, in the current one
int32[] sets   # both players' games in each earlier set: 6-4, 3-6 is [6, 4, 3, 6]
uint8 turn     # the player who serves or goes next; 0 for none
uint8 winner   # 0 until the match is won
uint32 streak  # strokes in this rally, or the activity's equivalent
string call    # the referee's latest call, in words

string mode       # what is being played, such as "match" or "practice"; or "menu", "tutorial"
string title      # of the panel that stands before each player; empty for none
string text       # its lines
string[] choices  # Joy buttons 7 to 10 take them
