# Each position is labelled with its game's result.
defaults: [td, _self_]

lam: 1.0
subtract_luck: false
