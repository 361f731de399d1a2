# Rob the leader and call on the table to block them, against the same robbing without the call.
# It needs lineup=retaliators.
call:
  switches: [leader, call]
  control:
    switches: [leader]
