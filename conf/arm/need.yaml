# Rob whoever is likeliest to hold the resource that the mover lacks most.
need:
  switches: [need]
