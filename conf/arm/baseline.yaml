# Every switch off.
baseline:
  switches: []
