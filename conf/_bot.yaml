# The keys of a player file whose kind is python or process.
function: null  # python: MODULE:NAME or FILE.py:NAME, of a function or a class
command: null   # process: the program and its arguments, as a list. It runs in the working folder
timeout: 60     # process: seconds for each answer, the first with the program's start
name: null      # in tables; null: the function or the command
pure: false     # true: its answers follow from what it is shown alone, so shortcuts may be taken
# Others that it reads, such as weights. A run records their checksums, and those of the files
# that `command` names.
files: []
