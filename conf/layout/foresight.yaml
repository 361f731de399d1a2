# The layout of the shipped tables: outlook, the rest of the setup, and the race for Longest Road.
extends: outlook
tuples:
  - [final_worth]
  - [final_worth, stage]
  - [lasting_sites, stage]
  - [road_race, points]
  - [road_race, rival_points, wait]
  - [road_race, road_need, points_coarse]
  - [road_race, road_pips_coarse, roads_coarse]
  - [road_race, cards_to_win]
