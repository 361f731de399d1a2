# Rob the rivals who contest the mover's race, sites and awards.
threat:
  switches: [threat]
