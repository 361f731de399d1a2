# Sibling positions alone. With target.keep above 0, the stored games' positions join them.
defaults: [td, _self_]

keep: 0.0
keep_setup: 0.0
branches: 2
