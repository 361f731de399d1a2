# A few small tables that learn from a few thousand games. For trials and tests.
hex_windows: false
tuples:
  - [points]
  - [points, rival_points_coarse, wait]
  - [pips]
  - [variety]
  - [wood_pips_coarse, brick_pips_coarse]
  - [wheat_pips_coarse, ore_pips_coarse]
  - [sheep_pips_coarse]
  - [harbour_pips_coarse]
  - [blocked_pips]
  - [site_0_coarse, site_1_coarse, site_2_coarse]
  - [road_gap_coarse, longest_road]
  - [army_outlook_coarse, largest_army]
  - [devs]
  - [cards]
  - [city_need, settlements_coarse]
  - [settlement_need, sites_0_coarse]
