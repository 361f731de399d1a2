# What each part of the search's trading is worth: each arm turns one part off, or down.
defaults:
  - /lineup@lineups.mirror: mirror
  - /lineup@lineups.builders: builders
  - _self_

name: trading
leaf: v1
arms:
  quick_offers: {search: {haggles: false, offers: 2}}
  two_offers: {search: {offers: 2}}
  two_cards: {search: {trade_cards: 2}}
  unguarded: {search: {guards: false}}
  no_counters: {search: {counters: false}}
  no_margin: {search: {trade_margin: 0}}
  no_outbidding: {search: {outbids: false}}
  no_card_worth: {search: {card_worth: 0}}
  no_partner_model: {search: {partner_model: false}}
stages:
  - {name: main, seeds: 60000-60511, confirms: true}
adoption: {gain: 0.01, cost: 1.25}
