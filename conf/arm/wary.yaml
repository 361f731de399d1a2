# Rob by threat, less what each rival who is hurt may cost by retaliating.
wary:
  switches: [threat, wary]
