# Rob by threat, less what each rival who is hurt may cost by retaliating: (1 if robbed + 0.5 if
# blocked) x the pips of one's own best hex x the chance that they move the robber soon, which is
# 11/36, plus 0.4 for each development card that they hold, and 1 at most.
wary:
  switches: [threat, wary]
