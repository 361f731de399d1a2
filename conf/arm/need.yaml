# Rob whoever is likeliest to hold the resource that the mover lacks most. That is the one missing
# most often from the builds that it is fewest cards short of; of equals, the one it produces least.
need:
  switches: [need]
