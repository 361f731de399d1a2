# The layout of the shipped tables: standard, and how far each seat is from winning.
extends: standard
tuples:
  - [way_time]
  - [way_cards]
  - [way_time, rival_points_coarse]
  - [way_cards, rival_points_coarse]
  - [way_cards, pips_coarse]
  - [way_cards, points]
  - [way_cards, cards_coarse]
  - [way_time, wait]
  - [lead, points_coarse]
  - [pips_lead, top_points_coarse]
  - [time_to_win]
  - [cards_to_win]
  - [time_to_win, rival_points_coarse]
  - [time_to_win, wait]
  - [cards_to_win, rival_points_coarse]
  - [cards_to_win, cards_coarse]
