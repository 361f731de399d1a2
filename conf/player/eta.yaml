# A builder without search, who saves for the build that it expects to afford soonest.
kind: builder
name: eta
