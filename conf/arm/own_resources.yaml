# Shortlist the victims who are likeliest to hold a card that one lacks, whoever leads. Points count
# for nothing and pips a tenth, and the victim's card term is 10 x the chance of such a card.
own_resources:
  switches: [own_resources]
