# Shortlist the victims who are likeliest to hold a card that one lacks, whoever leads.
own_resources:
  switches: [own_resources]
